"""The words for cards, plays and sides, in the active language."""

from django.conf import settings
from django.utils.translation import get_language, gettext_lazy, pgettext_lazy
from django.utils.translation import gettext as _

from games.engine import Card, Play, Rules, Shape
from games.engine.cards import BIG_JOKER, LITTLE_JOKER, RANK_NAMES
from games.engine.modes import MODES_BY_NAME

MODE_NAMES = {name: gettext_lazy(mode.label) for name, mode in MODES_BY_NAME.items()}
SHAPE_NAMES = {
    Shape.SINGLE: gettext_lazy("Single"),
    Shape.PAIR: gettext_lazy("Pair"),
    Shape.PAIR_RUN: gettext_lazy("Pair run"),
    Shape.TRIPLE: gettext_lazy("Triple"),
    Shape.PLANE: gettext_lazy("Plane"),
    Shape.BOMB: gettext_lazy("Bomb"),
    Shape.DIZHA: gettext_lazy("Dizha"),
    Shape.TONGZI: gettext_lazy("Tongzi"),
    Shape.XI: gettext_lazy("Xi"),
}
SUIT_NAMES = (
    gettext_lazy("diamonds"),
    pgettext_lazy("suit", "clubs"),
    gettext_lazy("hearts"),
    gettext_lazy("spades"),
)
PLACE_NAMES = (gettext_lazy("1st out"), gettext_lazy("2nd out"), gettext_lazy("3rd out"))

_JOKER_NAMES = {LITTLE_JOKER: gettext_lazy("Little joker"), BIG_JOKER: gettext_lazy("Big joker")}
_PLAY_NAMES = {
    Shape.SINGLE: gettext_lazy("Single %(rank)s"),
    Shape.PAIR: gettext_lazy("Pair of %(rank)s"),
    Shape.PAIR_RUN: gettext_lazy("Pairs %(lowest)s–%(rank)s"),
    Shape.TRIPLE: gettext_lazy("Triple %(rank)s"),
    Shape.PLANE: gettext_lazy("Plane %(lowest)s–%(rank)s"),
    Shape.BOMB: gettext_lazy("%(count)d-card Bomb %(rank)s"),
    Shape.DIZHA: gettext_lazy("Dizha %(rank)s"),
    Shape.TONGZI: gettext_lazy("Tongzi %(rank)s"),
    Shape.XI: gettext_lazy("Xi %(rank)s"),
}
_OUR_SIDE, _THEIR_SIDE = pgettext_lazy("side", "Us"), pgettext_lazy("side", "Them")


def offered_language(asked: str) -> str:
    return asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE


def page_language() -> str:
    return get_language() or settings.LANGUAGE_CODE


def rank_name(rank: int) -> str:
    return str(_JOKER_NAMES.get(rank) or RANK_NAMES[rank])


def card_name(card: Card) -> str:
    if card.rank in _JOKER_NAMES:
        return rank_name(card.rank)
    return _("%(rank)s of %(suit)s") % {"rank": rank_name(card.rank), "suit": SUIT_NAMES[card.suit]}


def play_name(play: Play) -> str:
    if play.shape is Shape.TRIPLE and len(play.cards) > 3:
        return _("Triple %(rank)s with %(kickers)d") % {
            "rank": rank_name(play.rank),
            "kickers": len(play.cards) - 3,
        }
    lowest = rank_name(play.rank - play.length + 1)
    return _PLAY_NAMES[play.shape] % {
        "rank": rank_name(play.rank),
        "lowest": lowest,
        "count": len(play.cards),
    }


def side_names(rules: Rules, names: tuple[str, ...], my_seat: int | None = None) -> list[str]:
    """Partnerships are "us" and "them" to someone who plays in one, and named otherwise."""
    if rules.players < 4:
        return list(names)
    if my_seat is None:
        return [_(" & ").join(names[side::2]) for side in range(2)]
    return [str(_OUR_SIDE if side == rules.side_of(my_seat) else _THEIR_SIDE) for side in range(2)]
