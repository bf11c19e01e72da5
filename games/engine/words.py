"""The referee's wording. It also runs without Django, so it is handed its catalogue."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from . import CAUSES, REFUSALS
from .modes import MODES_BY_NAME
from .option import Option
from .rules import OPTIONS


class Words(NamedTuple):
    comma: str
    colon: str
    labels: Mapping[str, str]
    options: Mapping[str, str]
    places: Mapping[str, str]
    causes: Mapping[str, str]
    refusals: Mapping[str, str]

    def error(self, error: dict[str, Any]) -> str:
        places = [text.format(error[key]) for key, text in self.places.items() if error.get(key) is not None]
        if error["code"] == "bad_record":
            parts = [self.causes[error["cause"]].format(**error["params"])]
        else:
            parts = [error["cards"], self.refusals[error["code"]]]
        return self.colon.join([self.comma.join(places), *parts] if places else parts)


def referee_words(catalogue: Any) -> Words:
    """Takes `django.utils.translation`, or translations from the standard library."""
    gettext = catalogue.gettext
    return Words(
        comma=catalogue.pgettext("in a sentence", ", "),
        colon=catalogue.pgettext("in a sentence", ": "),
        labels={
            **{name: gettext(mode.label) for name, mode in MODES_BY_NAME.items()},
            "no_cap": gettext("no cap"),
            "seat": gettext("Seat {}"),
            "deal": gettext("Deal {}"),
            "out": gettext("(out: {})"),
            "card_points": catalogue.pgettext("referee", "Card points"),
            "place_points": gettext("Place points"),
            "bonus": gettext("Bonus"),
            "score": gettext("Score"),
            "end_reward": gettext("End reward"),
            "total": gettext("Total"),
            "between_deals": gettext("In progress, between deals."),
            "to_move": gettext("In progress. To move: {}"),
            "finished": gettext("Finished. First place: {}"),
            "dissolved": gettext("Dissolved. Highest total: {}"),
        },
        options={name: _brief(option, gettext) for name, option in OPTIONS.items()},
        places={
            "line": gettext("line {}"),
            "column": gettext("column {}"),
            "deal": gettext("deal {}"),
            "move": gettext("move {}"),
            "seat": gettext("seat {}"),
        },
        causes={cause: gettext(text) for cause, text in CAUSES.items()},
        refusals={code: gettext(text) for code, text in REFUSALS.items()},
    )


def _brief(option: Option, gettext: Callable[[str], str]) -> str:
    words = gettext(option.brief or option.chip or option.label)
    return words[0].lower() + words[1:] + ("" if option.is_switch or "%" in words else " %s")
