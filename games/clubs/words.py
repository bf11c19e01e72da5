"""The words for a club's rule sets and periods."""

from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import RuleSet
from games.words import option_chips

from .standings import Period

# The game, and the number of players.
_NAMING_CHIPS = 2
SPAN_NAMES = {
    "evening": gettext_lazy("Tonight"),
    "week": gettext_lazy("This week"),
    "month": gettext_lazy("This month"),
    "all": gettext_lazy("All time"),
}


def rule_set_name(rule_set: RuleSet) -> str:
    return rule_set.name or " · ".join(option_chips(rule_set.options)[:_NAMING_CHIPS])


def rule_set_chips(rule_set: RuleSet) -> list[str]:
    """What its name does not say."""
    return option_chips(rule_set.options)[0 if rule_set.name else _NAMING_CHIPS :]


def period_name(period: Period, tonight: date) -> str:
    return str(SPAN_NAMES[period.span]) if period.holds(tonight) else dates_of(period)


def dates_of(period: Period) -> str:
    """For what is read on another day, when "tonight" would no longer be true."""
    match period.span:
        case "evening":
            return _("The evening of %s") % date_format(period.first)
        case "week":
            return _("The week from %s") % date_format(period.first)
        case "month":
            return date_format(period.first, "YEAR_MONTH_FORMAT")
    return str(SPAN_NAMES["all"])
