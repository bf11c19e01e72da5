import logging

from django.conf import settings
from django.core.mail import get_connection

logger = logging.getLogger(__name__)


def can_mail(address: str) -> bool:
    """Asks the mail server, and sends nothing. Its answer can't depend on whether an account exists."""
    try:
        with get_connection() as backend:
            server = getattr(backend, "connection", None)
            if server is None:
                return True
            server.ehlo_or_helo_if_needed()
            status, reason = server.mail(settings.DEFAULT_FROM_EMAIL)
            if status < 400:
                status, reason = server.rcpt(address)
    except (OSError, UnicodeError) as fault:
        status, reason = 400, fault
    if status >= 400:
        logger.error("The mail server refused a password reset: %s", reason)
    return bool(status < 400)
