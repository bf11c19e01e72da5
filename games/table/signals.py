from django.dispatch import Signal

match_settled = Signal()
"""Sent with `match` and its replayed `deals`, once, inside the transaction that wrote its results."""

aside_changed = Signal()
"""Sent with `room`, inside the transaction that sets it aside or brings it back."""

phones_heard = Signal()
"""Sent with the `session_keys` of open tables. A listener returns those that it has a question for."""


def phones_with_a_question(session_keys: list[str]) -> set[str]:
    return {
        key for _listener, keys in phones_heard.send(None, session_keys=session_keys) for key in keys or ()
    }
