"""The site as a phone would find it, at its public address."""

import base64
import http.client
import json
import secrets
import ssl
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlsplit

from django.utils import timezone
from django.utils.translation import gettext as _

from .findings import ASK_FOR_HELP, RESTART, Finding, Level

# Caddy renews sooner than this, so one that is this near its end has failed to renew.
_NEAR_ITS_END = timedelta(days=14)
_MOST_BYTES = 1_000_000
_UNREACHABLE = (OSError, ValueError, http.client.HTTPException)


class _Answer(NamedTuple):
    status: int
    body: bytes
    certificate_ends: datetime | None


def parts_down_at(address: str, patience_seconds: float) -> list[str]:
    try:
        return list(json.loads(_get(address, "/healthz", {}, patience_seconds).body)["down"])
    except (*_UNREACHABLE, LookupError, TypeError):
        return []


def findings(address: str, patience_seconds: float) -> Iterator[Finding]:
    if not address:
        text = _("The site has no public address, so it was not tried from outside.")
        command = _("set DTZ_PUBLIC_URL, or pass --url to `dtz doctor`, to check the site from outside")
        yield Finding(Level.SKIP, "site", text, _("For play at home, nothing needs doing."), (command,))
        return
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Origin": address,
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": base64.b64encode(secrets.token_bytes(16)).decode(),
    }
    try:
        page = _get(address, "/rules/", {}, patience_seconds)
        socket = _get(address, "/healthz/socket/", upgrade, patience_seconds)
    except ssl.SSLError as fault:
        text = _("Phones refuse the site's certificate. It may have ended.")
        command = missing_roots() or _(
            "Give the proxy a valid certificate for this name, with its whole chain."
        )
        yield Finding(Level.FAIL, "certificate", text, _renewal(), (str(fault), command))
    except _UNREACHABLE as fault:
        text = _("The site can't be reached at %s.") % address
        remedy = _("See that the name is paid for and filed, then restart the server.")
        command = _("Start the site and its proxy, or correct DTZ_PUBLIC_URL.")
        yield Finding(Level.FAIL, "site", text, remedy, (str(fault), command))
    else:
        yield _page(address, page.status)
        yield _socket(address, socket.status)
        if page.certificate_ends:
            yield _certificate(page.certificate_ends)


def missing_roots() -> str:
    """What to do if no certificate at all can be checked, as with a new Python from python.org."""
    roots = ssl.get_default_verify_paths()
    if roots.cafile or roots.capath:
        return ""
    return _("This Python has no root certificates. On macOS, run its Install Certificates.command.")


def _page(address: str, status: int) -> Finding:
    if status == 200:
        return Finding(Level.OK, "site", _("%s opens.") % address)
    cause = _("%(page)s answers %(status)d") % {"page": f"{address}/rules/", "status": status}
    command = _("Start the site (`systemctl start dtz`). Your own proxy must pass the Host header on.")
    return Finding(Level.FAIL, "site", _("%s shows an error.") % address, str(RESTART), (cause, command))


def _socket(address: str, status: int) -> Finding:
    if status == 101:
        return Finding(Level.OK, "websocket", _("Moves reach phones at once."))
    if status == 403:
        cause, command = (
            _("the origin is refused"),
            _("Run the web processes with DTZ_PUBLIC_URL=%s") % address,
        )
    else:
        cause = _("the upgrade is answered with %d") % status
        command = _("The proxy must reach the site and pass the upgrade on, as deploy/nginx.conf does.")
    text = _("Phones get no live connection, so tables are slow.")
    return Finding(Level.FAIL, "websocket", text, str(ASK_FOR_HELP), (cause, command))


def _certificate(ends: datetime) -> Finding:
    day = timezone.localdate(ends).isoformat()
    if ends - timezone.now() > _NEAR_ITS_END:
        return Finding(Level.OK, "certificate", _("It ends on %s.") % day)
    text = _("It ends on %s, and phones will then refuse the site.") % day
    command = _("Renew your own certificate, or see why Caddy has not: journalctl -u caddy")
    return Finding(Level.WARN, "certificate", text, _renewal(), (command,))


def _renewal() -> str:
    return _("Open port 80 in your provider's security group. If you brought your own, install a new one.")


def _get(address: str, path: str, headers: dict[str, str], patience_seconds: float) -> _Answer:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("not an http or https address")
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    with closing(kind(parts.netloc, timeout=patience_seconds)) as client:
        client.request("GET", path, headers=headers)
        ends = None
        if isinstance(client.sock, ssl.SSLSocket) and (certificate := client.sock.getpeercert()):
            ends = datetime.fromtimestamp(ssl.cert_time_to_seconds(str(certificate["notAfter"])), UTC)
        response = client.getresponse()
        return _Answer(response.status, response.read(_MOST_BYTES), ends)
