"""A deal in which `hard` answers the same moves in the same way, for whoever plays it."""

from random import Random

from games.engine import Cards, Match

from .levels import choose


def dice_for(deal_id: int, moves_made: int) -> Random:
    return Random(f"{deal_id}/{moves_made}")


def played_by_hard(game: Match, deal_id: int) -> list[Cards]:
    """The moves, with `hard` in every seat."""
    moves: list[Cards] = []
    while (seat := game.to_move) is not None:
        moves.append(choose("hard", game.view(seat), dice_for(deal_id, len(moves))))
        game = game.play(seat, moves[-1])
    return moves
