"""The fixed baseline. Every figure is measured against it, so it never changes."""

from games.engine import Cards, View, playable


def choose(view: View) -> Cards:
    rules = view.rules
    if view.to_beat is None:
        # All the cards of one rank always make a shape: jokers of one size are identical.
        lowest = min(view.hand).rank
        return tuple(card for card in view.hand if card.rank == lowest)
    assert view.seat is not None
    if view.table_seat == rules.partner_of(view.seat) and not rules.must_beat:
        return ()
    return next(playable(rules, view.hand, view.to_beat), ())
