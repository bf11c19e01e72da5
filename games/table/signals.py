from django.dispatch import Signal

match_settled = Signal()
"""Sent with `match`, once, inside the transaction that wrote its results."""
