"""How an app that keeps data about users takes part in the life of an account.

For deletion, listen to Django's `pre_delete` of the user model: it covers the admin's deletions too.
"""

from typing import Any

from django.dispatch import Signal

guest_merging = Signal()
"""Sent with `guest` and `user`. Move the guest's things over; return True if some must stay behind."""

profile_changed = Signal()
"""Sent with `user`, after a new nickname or avatar."""

account_exporting = Signal()
"""Sent with `user`. Return a dict to add to the download."""

guests_in_use = Signal()
"""Sent with `guests`, a queryset. Return the ids of those who have something worth keeping."""

guests_kept_for_good = Signal()
"""The same, for those who stay however long they have been unseen."""


def answers(hook: Signal, **arguments: Any) -> list[Any]:
    return [answer for _receiver, answer in hook.send(None, **arguments)]
