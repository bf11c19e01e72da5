from django.dispatch import Signal

match_settled = Signal()
"""Sent with `match` and its replayed `deals`, once, inside the transaction that wrote its results."""

aside_changed = Signal()
"""Sent with `room`, inside the transaction that sets it aside or brings it back."""
