"""Why a move is refused."""

_REASONS = {
    "no_deal_in_play": "no deal is in play",
    "not_your_turn": "it is another seat's turn",
    "not_in_hand": "the player does not hold these cards",
    "not_a_shape": "these cards make no shape",
    "does_not_beat": "these cards do not beat the play on the table",
    "must_lead": "the leader may not pass",
    "must_beat": "a player who can beat the table may not pass",
}


class IllegalMove(ValueError):
    """A move that the rules refuse. `code` is stable; the text is for logs."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code

    def __str__(self) -> str:
        return _REASONS[self.code]
