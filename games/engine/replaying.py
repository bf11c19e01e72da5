"""Playing moves that were written down, in a record or in a log."""

from collections.abc import Iterable
from itertools import zip_longest

from .cards import Cards, format_cards
from .errors import IllegalMove
from .match import Match


class Unplayable(IllegalMove):
    """A written move that the rules refuse. Moves count from the start of their deal."""

    def __init__(self, code: str, match: Match, cards: Cards) -> None:
        super().__init__(code)
        self.place = {
            "deal": match.view(None).deal_number,
            "move": len(seats_that_moved(match)) + 1,
            "seat": match.to_move,
            "cards": format_cards(cards) or "pass",
        }

    def __str__(self) -> str:
        return f"deal {self.place['deal']}, move {self.place['move']}: {super().__str__()}"


def play_through(match: Match, moves: Iterable[Cards], seats: Iterable[int] = ()) -> Match:
    """Each move is by whoever is to move. `seats`, where they were written down too, must agree."""
    for cards, seat in zip_longest(moves, seats):
        try:
            match = match.play((match.to_move or 0) if seat is None else seat, cards)
        except IllegalMove as error:
            raise Unplayable(error.code, match, cards) from None
    return match


def seats_that_moved(match: Match) -> list[int]:
    """One for each move of the present deal, in order."""
    view = match.view(None)
    return [move.seat for moves in (*(trick.moves for trick in view.tricks), view.trick) for move in moves]
