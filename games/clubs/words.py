"""The words for a club's rule sets, periods and figures."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine import Card
from games.models import ClubResult, ClubStanding, RuleSet
from games.words import card_name, option_chips, rank_name

from .periods import Period

# The game, and the number of players.
_NAMING_CHIPS = 2
_A_YEAR_OF_THE_RAT = 2020
_ANIMALS = (
    *(gettext_lazy("Rat"), gettext_lazy("Ox"), gettext_lazy("Tiger"), gettext_lazy("Rabbit")),
    *(gettext_lazy("Dragon"), gettext_lazy("Snake"), gettext_lazy("Horse"), gettext_lazy("Goat")),
    *(gettext_lazy("Monkey"), gettext_lazy("Rooster"), gettext_lazy("Dog"), gettext_lazy("Pig")),
)
SPAN_NAMES = {
    "evening": gettext_lazy("Tonight"),
    "week": gettext_lazy("This week"),
    "month": gettext_lazy("This month"),
    "year": gettext_lazy("This year"),
    "all": gettext_lazy("All time"),
}


# Where a family from Hunan is most likely to live.
USUAL_ZONES = {
    "Asia/Shanghai": gettext_lazy("Beijing time"),
    "Asia/Singapore": gettext_lazy("Singapore and Malaysia"),
    "Asia/Tokyo": gettext_lazy("Japan and Korea"),
    "Asia/Bangkok": gettext_lazy("Thailand and Vietnam"),
    "Australia/Sydney": gettext_lazy("Sydney and Melbourne"),
    "Pacific/Auckland": gettext_lazy("New Zealand"),
    "Europe/London": gettext_lazy("Britain"),
    "Europe/Berlin": gettext_lazy("Central Europe"),
    "America/New_York": gettext_lazy("North America, east"),
    "America/Chicago": gettext_lazy("North America, central"),
    "America/Los_Angeles": gettext_lazy("North America, west"),
}


def zone_name(zone: str) -> str:
    return str(USUAL_ZONES.get(zone, zone))


def rule_set_name(rule_set: RuleSet) -> str:
    return rule_set.name or " · ".join(option_chips(rule_set.options)[:_NAMING_CHIPS])


def rule_set_chips(rule_set: RuleSet) -> list[str]:
    """What its name does not say."""
    return option_chips(rule_set.options)[0 if rule_set.name else _NAMING_CHIPS :]


def dates_of(period: Period) -> str:
    """Never "tonight", which would not be true for whoever reads it tomorrow."""
    match period.span:
        case "evening":
            return _("The evening of %s") % date_format(period.first)
        case "week":
            return _("The week from %s") % date_format(period.first)
        case "month":
            return date_format(period.first, "YEAR_MONTH_FORMAT")
        case "year":
            return _("The Year of the %(animal)s, %(year)d") % {
                "animal": _ANIMALS[(period.first.year - _A_YEAR_OF_THE_RAT) % len(_ANIMALS)],
                "year": period.first.year,
            }
    return str(SPAN_NAMES["all"])


def net_words(net: float) -> str:
    return f"{net:+.1f}".removesuffix(".0") if net else "0"


def win_rate_words(standing: ClubStanding) -> str:
    return f"{standing.win_rate:.0%}"


def record_words(standing: ClubStanding) -> str:
    facts = {"matches": standing.matches, "wins": standing.wins, "rate": win_rate_words(standing)}
    return _("Played %(matches)d, won %(wins)d (%(rate)s)") % facts


def xi_words(seat: ClubResult) -> str:
    """A score sheet has no suits."""
    card = Card(seat.xi or 0)
    return rank_name(card.rank) if seat.match.offline else card_name(card)
