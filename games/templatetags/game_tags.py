"""Cards, plays and players in templates."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from urllib.parse import quote

import regex
from django import template
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from accounts import phone_views
from accounts.models import User
from dtz_site.common.fragments import page_language
from dtz_site.common.http import is_in_wechat, shareable
from dtz_site.common.limits import PHOTO_BYTES
from dtz_site.common.names import letters
from games.clubs.views import claiming, rulings
from games.engine import Cards, Play, parse_cards
from games.lessons import progress
from games.live.screen import card_markup
from games.models import Match, Member, NameClaim, Preferences, Room, Seat, Whereabouts
from games.models.occupant import BOT_CHARACTERS
from games.rooms.forms import PreferencesForm
from games.words import play_name

register = template.Library()

_TIME_FORMATS = {"day": "Y-m-d", "minute": "Y-m-d H:i", "weekday": "D m-d H:i"}
_KINDS_OF_PAGE = {
    "club": Whereabouts.Page.CLUB,
    "club_time": Whereabouts.Page.CLUB,
    "lobby": Whereabouts.Page.LOBBY,
    "games.lessons": Whereabouts.Page.LESSON,
    "games.history": Whereabouts.Page.HISTORY,
}

_FACES = {
    "🐭": "rat",
    "🐮": "ox",
    "🐯": "tiger",
    "🐰": "rabbit",
    "🐲": "dragon",
    "🐍": "snake",
    "🐴": "horse",
    "🐑": "goat",
    "🐵": "monkey",
    "🐔": "rooster",
    "🐶": "dog",
    "🐷": "pig",
    "🐼": "panda",
    "🌶️": "chilli",
    "🤖": "robot",
    **{character: f"bot-{character}" for character in BOT_CHARACTERS},
}


@register.filter
def pictured(cards: Cards | str) -> SafeString:
    return card_markup.cards_markup(parse_cards(cards) if isinstance(cards, str) else cards)


@register.filter
def played(play: Play | None) -> SafeString:
    return card_markup.play_markup(page_language(), play)


register.filter(play_name)


@register.filter
def move_name(play: Play | None) -> str:
    return play_name(play) if play else gettext("Pass")


@register.filter
def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


@register.filter
def named(name: object) -> SafeString:
    """Kept from a browser's page translation, and from turning its neighbours' direction."""
    return format_html('<bdi translate="no">{}</bdi>', name)


@register.filter
def all_named(names: Iterable[str]) -> SafeString:
    return format_html_join(" · ", "{}", ([named(name)] for name in names))


@register.filter
def face(someone: Any) -> SafeString:
    """The face that they chose, a robot's, or a letter of their name."""
    is_a_plain_bot = getattr(someone, "bot", "") and someone.avatar not in BOT_CHARACTERS
    return drawn("🤖" if is_a_plain_bot else someone.avatar, someone.name)


@register.filter
def portrait(someone: Any, name: str = "") -> SafeString:
    """Only for those who may see her photo. It lies over her face, which shows if it can't be fetched."""
    under = drawn(someone.avatar, name) if name else face(someone)
    if not someone.photo:
        return under
    return format_html('{}<img class="photo" src="{}" alt="">', under, reverse("photo", args=[someone.photo]))


@register.filter
def drawn(avatar: str, name: str) -> SafeString:
    if avatar in _FACES:
        return format_html('<img src="{}" alt="">', static(f"art/faces/{_FACES[avatar]}.svg"))
    # In 老周 and 小周妈妈 it is the last character that tells who it is.
    return named((regex.findall(r"\p{Han}", name)[-1:] or letters(name) or [""])[0])


@register.simple_tag
def wants_large_text(user: User | AnonymousUser | str) -> bool:
    """An error page has no user."""
    return isinstance(user, User) and Preferences.of(user.pk).large_text


@register.simple_tag
def preferences_form(user_id: int) -> PreferencesForm:
    return PreferencesForm(instance=Preferences.of(user_id))


@register.simple_tag
def is_in_a_match(user: User) -> bool:
    return Seat.objects.held_by(user.pk).filter(room__status=Room.Status.PLAYING).exists()


@register.simple_tag
def kind_of_page(request: HttpRequest | str) -> str:
    """For `games.clubs.news`. Empty for someone who is in no club, and on an error page."""
    user_id = getattr(getattr(request, "user", None), "pk", None)
    if isinstance(request, str) or not Member.objects.of(user_id).current().exists():
        return ""
    found = request.resolver_match
    named = found and _KINDS_OF_PAGE.get(found.url_name or "")
    by_feature = found and _KINDS_OF_PAGE.get(".".join(found.func.__module__.split(".")[:2]))
    return named or by_feature or Whereabouts.Page.OTHER


@register.simple_tag
def photo_bytes() -> int:
    return PHOTO_BYTES


@register.simple_tag
def build() -> str:
    return settings.BUILD


@register.simple_tag
def other_phones(request: HttpRequest) -> list[NameClaim]:
    return claiming.to_answer(request)


register.simple_tag(phone_views.recovery_link)


@register.simple_tag
def full_address(request: HttpRequest, path: str) -> str:
    return shareable(request, path)


@register.filter
def when(moment: datetime | str, shows: str = "minute") -> SafeString:
    """A "day", a "minute" or a "weekday". static/js/times.js puts it into the reader's zone."""
    if not isinstance(moment, datetime):
        return SafeString("")
    text = date_format(timezone.localtime(moment), _TIME_FORMATS[shows])
    return format_html(
        '<time datetime="{}" data-shows="{}">{}</time>', moment.isoformat(timespec="seconds"), shows, text
    )


@register.inclusion_tag("parts/download_help.html")
def download_help(request: HttpRequest, is_open: bool = False) -> dict[str, Any]:
    return {
        "in_wechat": is_in_wechat(request),
        "is_open": is_open,
        "user": request.user,
        "recovery_link": phone_views.recovery_link(request, quote(request.path, safe="")),
    }


@register.inclusion_tag("clubs/verdict.html")
def club_verdict(request: HttpRequest, match: Match | None) -> dict[str, Any]:
    return rulings.verdict_context(match, request.user.pk) if match else {}


@register.inclusion_tag("learn/offer.html")
def lessons_offer(request: HttpRequest, is_invitation: bool = False) -> dict[str, Any]:
    """On an invitation it leads back there afterwards. Elsewhere it shows that way back."""
    way = {"path": request.path} if is_invitation else {"invitation": progress.open_invitation(request)}
    return {**progress.offer_to(request), **way}
