"""The only writer of a room and its live match. Every command takes the `Table` that `changing` lends."""

from .state import Table
from .transaction import changing

__all__ = ["Table", "changing"]
