"""What an app that keeps data about people has to hear of. `accounts.belongings` has the rest."""

from django.dispatch import Signal

profile_changed = Signal()
"""Sent with `user`, after a new nickname or avatar."""

access_changed = Signal()
"""Sent with `user_id`, once one of their phones has stopped being them."""

phone_put_down = Signal()
"""Sent with `user_id`, once they have logged out, or made way for someone else on their phone."""
