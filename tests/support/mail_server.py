"""A real SMTP server on loopback. Like QQ's and 163's, it sends only as the account that logged in."""

import email.policy
import ssl
from contextlib import contextmanager

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from .ports import free_port
from .services import make_certificate

ACCOUNT, PASSWORD = "zhou@example.com", "sesame"


class Postbox:
    def __init__(self):
        self.mails, self.log_ins = [], 0

    def authenticate(self, server, session, envelope, mechanism, given):
        self.log_ins += 1
        return AuthResult(success=tuple(given) == (ACCOUNT.encode(), PASSWORD.encode()), handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not session.authenticated or address != ACCOUNT:
            return "501 Mail from address must be same as authorization user"
        envelope.mail_from = address
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def mail_server(folder, scheme, certified_name="localhost"):
    """Gives the postbox, and the settings of a site that uses it."""
    certificate, key = make_certificate(folder, certified_name)
    tls, postbox, port = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Postbox(), free_port()
    tls.load_cert_chain(certificate, key)
    # aiosmtpd counts only STARTTLS as TLS.
    secured = (
        {"ssl_context": tls, "auth_require_tls": False}
        if scheme == "smtps"
        else {"tls_context": tls, "require_starttls": True}
    )
    server = Controller(
        postbox, "127.0.0.1", port, authenticator=postbox.authenticate, ready_timeout=30, **secured
    )
    server.start()
    settings = {
        "DTZ_SMTP_URL": f"{scheme}://{ACCOUNT}:{PASSWORD}@localhost:{port}",
        "DTZ_PUBLIC_URL": f"http://localhost:{free_port()}",
        "SSL_CERT_FILE": str(certificate),
    }
    try:
        yield postbox, settings
    finally:
        server.stop()
