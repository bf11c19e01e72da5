"""Cards, plays and players in templates."""

from typing import Any

from django import template
from django.conf import settings
from django.utils.safestring import SafeString

from accounts.names import letters
from games.engine import Cards, Play, parse_cards
from games.models import Preferences
from games.web import wording
from games.web.pages.preferences import PreferencesForm
from games.web.screen import card_markup
from games.web.wording import page_language

register = template.Library()


@register.filter
def pictured(cards: Cards | str) -> SafeString:
    return card_markup.cards_markup(parse_cards(cards) if isinstance(cards, str) else cards, page_language())


@register.filter
def played(play: Play | None) -> SafeString:
    return card_markup.play_markup(play, page_language())


register.filter(wording.play_name)


@register.filter
def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


@register.filter
def face(someone: Any) -> str:
    """An avatar: the one chosen, a robot's, or the first letter of the name."""
    return str(
        someone.avatar or ("🤖" if getattr(someone, "bot", "") else "".join(letters(someone.name)[:1]))
    )


@register.simple_tag
def preferences_form(user_id: int) -> PreferencesForm:
    return PreferencesForm(instance=Preferences.of(user_id))


@register.simple_tag
def build() -> str:
    return settings.BUILD
