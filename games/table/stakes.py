"""Whether a match against bots moves its player's rank. One that she is losing stays on the ladder."""

from games.models import Match

from .state import Table

Ladder = Match.Ladder


def begin(table: Table) -> None:
    table.live.match.ladder = Ladder.EITHER_WAY.value if table.is_solo and not table.room.coach else ""


def note_help(table: Table) -> None:
    """Advice, the coach or 托管."""
    match = table.live.match
    if match.ladder == Ladder.EITHER_WAY:
        match.ladder = Ladder.NO_GAIN.value if is_bound(table) else ""


def note_early_end(table: Table, ending: Match.Ending) -> None:
    """If it stays on the ladder, it is lost."""
    match = table.live.match
    if match.ladder and (ending == Match.Ending.CALLED_OFF or not is_bound(table)):
        match.ladder = ""


def is_bound(table: Table) -> bool:
    """She asked for a match on the ladder, or the deals that have ended leave her behind."""
    game = table.live.game
    side = game.rules.side_of(next(player.index for player in table.players if not player.bot))
    ended = game.earlier if game.to_move is not None else game.deal_scores
    totals = [
        sum(deal.card_points[at] + deal.place_points[at] + deal.bonus[at] for deal in ended)
        for at in range(game.rules.sides)
    ]
    return bool(table.room.purpose) or totals[side] < max(totals)
