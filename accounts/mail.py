"""Mail goes out on threads of its own, so that a mail server that hangs holds up no page."""

import logging
import threading
from collections.abc import Callable
from email.utils import parseaddr
from enum import Enum, auto
from queue import Empty, SimpleQueue

from django.conf import settings
from django.core.mail import get_connection
from django.db import connection
from django.utils import translation

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 2
_senders = threading.BoundedSemaphore(10)
# The threads that serve pages are few, so most must stay free.
_waiting_pages = threading.BoundedSemaphore(2)


class Outcome(Enum):
    ASKED = auto()
    REFUSED = auto()
    UNANSWERED = auto()


def send_aside(address: str, send: Callable[[], None]) -> Outcome:
    """Calls `send` if the mail server takes the address. Gives what is known after a short wait."""
    if not _senders.acquire(blocking=False):
        return Outcome.REFUSED
    outcomes: SimpleQueue[Outcome] = SimpleQueue()
    work = translation.override(translation.get_language())(_send)
    threading.Thread(target=work, args=(address, send, outcomes), name="mail", daemon=True).start()
    if not _waiting_pages.acquire(blocking=False):
        return Outcome.UNANSWERED
    try:
        return outcomes.get(timeout=_PATIENCE_SECONDS)
    except Empty:
        return Outcome.UNANSWERED
    finally:
        _waiting_pages.release()


def _send(address: str, send: Callable[[], None], outcomes: SimpleQueue[Outcome]) -> None:
    outcome = Outcome.REFUSED
    try:
        if _can_mail(address):
            send()
            outcome = Outcome.ASKED
    except Exception:
        logger.exception("A mail was not sent")
    finally:
        connection.close()
        _senders.release()
        outcomes.put(outcome)


def _can_mail(address: str) -> bool:
    """Asks the mail server, and sends nothing. Its answer can't depend on whether an account exists."""
    try:
        with get_connection() as backend:
            server = getattr(backend, "connection", None)
            if server is None:
                return True
            server.ehlo_or_helo_if_needed()
            status, reason = server.mail(parseaddr(settings.DEFAULT_FROM_EMAIL)[1])
            if status < 400:
                status, reason = server.rcpt(address)
    except (OSError, UnicodeError) as fault:
        status, reason = 400, fault
    if status >= 400:
        logger.error("The mail server refused a password reset: %s", reason)
    return bool(status < 400)
