"""The plays that the hint button cycles through."""

from games.engine import Cards, View, playable, read_play

from .breakage import broken_shape

MAX_HINTS = 12


def hints(view: View) -> list[Cards]:
    """Up to 12 plays for the viewer, cheapest first, and last those that break up a bomb or better."""
    whole: list[Cards] = []
    breaking: list[Cards] = []
    for cards in playable(view.rules, view.hand, view.table):
        broken = broken_shape(view.rules, view.hand, read_play(view.rules, cards, view.table))
        (breaking if broken else whole).append(cards)
        if len(whole) == MAX_HINTS:
            break
    return list(dict.fromkeys(whole + breaking))[:MAX_HINTS]
