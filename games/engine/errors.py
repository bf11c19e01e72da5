"""Why a move, or a piece of input, is refused."""

import json
from collections.abc import Mapping


def gettext_noop(text: str) -> str:
    """Marks a text for the catalogue. Whoever shows it translates it."""
    return text


REFUSALS: Mapping[str, str] = {
    "no_deal_in_play": gettext_noop("no deal is in play"),
    "not_your_turn": gettext_noop("it is another seat's turn"),
    "not_in_hand": gettext_noop("the player does not hold these cards"),
    "not_a_shape": gettext_noop("these cards make no shape"),
    "does_not_beat": gettext_noop("these cards do not beat the play on the table"),
    "must_lead": gettext_noop("the leader may not pass"),
    "must_beat": gettext_noop("a player who can beat the table may not pass"),
}
"""The English wording of each code of an `IllegalMove`."""

CAUSES: Mapping[str, str] = {
    "no_such_file": gettext_noop("there is no such file"),
    "is_a_folder": gettext_noop("this is a folder, not a file"),
    "unreadable": gettext_noop("the file cannot be read: {reason}"),
    "too_large": gettext_noop("the file is larger than {megabytes} MB"),
    "empty_file": gettext_noop("the file is empty"),
    "bad_encoding": gettext_noop("the file is not text in UTF-8, UTF-16 or GBK (see byte {byte})"),
    "bad_json": gettext_noop("the file is not valid JSON near {found}"),
    "wide_punctuation": gettext_noop("JSON needs plain ASCII punctuation, not {found}"),
    "trailing_comma": gettext_noop("there is a comma after the last item"),
    "cut_short": gettext_noop("the file ends before its JSON is complete"),
    "too_deep": gettext_noop("the JSON is nested too deeply"),
    "repeated_key": gettext_noop("the key {key} appears twice in one object"),
    "missing_key": gettext_noop("{field} is missing"),
    "not_an_object": gettext_noop("{field} must be a JSON object"),
    "not_a_list": gettext_noop("{field} must be a list"),
    "not_a_switch": gettext_noop("{field} must be true or false"),
    "out_of_range": gettext_noop("{field} must be a whole number from {low} to {high}, not {found}"),
    "not_in_tens": gettext_noop("{field} must be a multiple of 10"),
    "not_a_choice": gettext_noop("{field} must be one of {choices}"),
    "endless": gettext_noop("a match with no cap needs max_deals"),
    "unknown_format": gettext_noop("format must be {expected}"),
    "unknown_option": gettext_noop("rules has no option named {key}"),
    "unknown_mode": gettext_noop("mode must be one of {modes}"),
    "bad_names": gettext_noop("names must be a list of {players} texts, one a seat"),
    "too_many_deals": gettext_noop("the record has {count} deals, and the limit is {limit}"),
    "cards_not_text": gettext_noop('cards must be text, such as "5S 10H"'),
    "unknown_card": gettext_noop("{word} is not a card of this game"),
    "hand_count": gettext_noop("{players} players need {players} hands, not {count}"),
    "hand_size": gettext_noop("the hand has {count} cards, not 1 to {limit}"),
    "not_in_deck": gettext_noop("the hands hold {count} of {card}, but the deck has {limit}"),
    "deal_unfinished": gettext_noop("the deal before is unfinished"),
    "match_over": gettext_noop("the match has already ended"),
    "dissolved_after_end": gettext_noop("dissolved is true, but the match was played to its end"),
}
"""The English wording of each cause of a `BadInput`, with its parameters in braces."""


class IllegalMove(ValueError):
    """A move that the rules refuse. `code` is stable; the text is for logs."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code

    def __str__(self) -> str:
        return REFUSALS[self.code]


class BadInput(ValueError):
    """Bad text, rules, hands or a bad record. `cause`, `params` and `place` are stable, for translation."""

    def __init__(self, cause: str, **params: int | str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.params = params
        self.place: dict[str, int] = {}

    def at(self, **place: int) -> "BadInput":
        """This error, placed within a `deal`, `move`, `seat`, `line` or `column`."""
        self.place = place | self.place
        return self

    def __str__(self) -> str:
        reason = CAUSES[self.cause].format(**self.params)
        place = ", ".join(f"{name} {number}" for name, number in self.place.items())
        return f"{place}: {reason}" if place else reason


def quoted(value: object) -> str:
    """Someone's input, made short and printable enough to go into a message."""
    if isinstance(value, str):
        return repr(value[:24])
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**24):
        return json.dumps(value)
    return f"<{type(value).__name__}>"
