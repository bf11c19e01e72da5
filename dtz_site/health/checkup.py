"""What `dtz doctor` and the admin's first page find, in the active language."""

import base64
import http.client
import json
import os
import secrets
import shutil
import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import send_mail
from django.db import Error as DatabaseFault
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dtz_site import database
from dtz_site.backup import automatic
from games.live import voice
from games.models import Room

from . import parts

_LABELS = {
    "redis": gettext_lazy("redis"),
    "database": gettext_lazy("database"),
    "migrations": gettext_lazy("migrations"),
    "disk": gettext_lazy("disk"),
    "web": gettext_lazy("web"),
    "worker": gettext_lazy("worker"),
    "rooms": gettext_lazy("rooms"),
    "space": gettext_lazy("space"),
    "backup": gettext_lazy("backup"),
    "site": gettext_lazy("site"),
    "websocket": gettext_lazy("websocket"),
    "certificate": gettext_lazy("certificate"),
    "mail": gettext_lazy("mail"),
    "settings": gettext_lazy("settings"),
    "recordings": gettext_lazy("recordings"),
}
_OLD_BACKUP, _TIME_TO_BACK_UP = timedelta(days=2), timedelta(minutes=20)
_GB = 1024**3
# Caddy renews sooner than this, so one that is this near its end has failed to renew.
_NEAR_ITS_END = timedelta(days=14)
_MOST_BYTES = 1_000_000
_UNREACHABLE = (OSError, ValueError, http.client.HTTPException)


class Level(StrEnum):
    OK = "ok"
    SKIP = "skip"
    NOTE = "note"
    WARN = "warn"
    FAIL = "FAIL"


class Finding(NamedTuple):
    level: Level
    part: str
    text: str = ""
    remedy: str = ""

    @property
    def label(self) -> str:
        return str(_LABELS[self.part])


def verdict(part: str, problem: str, remedy: str) -> Finding:
    return Finding(Level.FAIL, part, problem, remedy) if problem else Finding(Level.OK, part)


def examine(address: str, patience_seconds: float) -> Iterator[Finding]:
    yield from services(address, patience_seconds)
    yield free_space()
    yield from backups()
    yield from from_outside(address, patience_seconds)
    yield from notes()


def services(address: str, patience_seconds: float) -> Iterator[Finding]:
    # The running site may have another user, quota or version than whoever asks.
    down_there = parts_down_at(address, patience_seconds)

    def problem_of(check: Callable[[], str]) -> str:
        is_down_there = check.__name__ in down_there
        return check() or (_("the running site says that this part is down") if is_down_there else "")

    redis_problem = problem_of(parts.redis) if settings.REDIS_URL else ""
    if settings.REDIS_URL:
        yield verdict("redis", redis_problem, _("Start Redis, or correct REDIS_URL."))
    try:
        migrations = _migrations()
    except DatabaseFault as fault:
        yield Finding(Level.FAIL, "database", str(fault).strip(), _database_remedy())
        return
    yield verdict("database", problem_of(parts.database), _database_remedy())
    yield migrations
    if migrations.level == Level.FAIL:
        return
    if aside := Room.objects.exclude(fault="").count():
        yield Finding(
            Level.NOTE, "rooms", _("Rooms set aside: %d. See Rooms in the admin, and docs/faults.md") % aside
        )
    if disk_problem := problem_of(parts.disk):
        yield Finding(Level.FAIL, "disk", disk_problem, _("Free some space where the database is kept."))
    elif redis_problem:
        yield Finding(Level.FAIL, "worker", _("it gets no work without Redis"), _("Mend Redis first."))
    else:
        remedy = _("Run `dtz %s` with these same settings, and read its log.")
        for check in (parts.web, parts.worker):
            command = check.__name__ if settings.SCALED else "serve"
            yield verdict(check.__name__, problem_of(check), remedy % command)


def _migrations() -> Finding:
    if database.is_newer():
        remedy = _("Install that version again, or restore a backup from before the upgrade.")
        return Finding(Level.FAIL, "migrations", _("the database was last used by a newer dtz"), remedy)
    pending = database.pending_migrations()
    return verdict("migrations", _("%d not applied") % pending if pending else "", _("Run `dtz migrate`."))


def _database_remedy() -> str:
    if connection.vendor == "postgresql":
        return _("Start PostgreSQL and create the database (docs/deployment.md), or correct DATABASE_URL.")
    return _("Check the file and the free space in DTZ_DATA_DIR (%s).") % settings.DATA_DIR


def free_space() -> Finding:
    disk = shutil.disk_usage(settings.DATA_DIR)
    sizes = {"free": filesizeformat(disk.free), "total": filesizeformat(disk.total)}
    text = _("%(free)s free of %(total)s") % sizes
    if disk.free >= max(_GB, min(disk.total / 10, 5 * _GB)):
        return Finding(Level.OK, "space", text)
    return Finding(Level.WARN, "space", text, _("The disk is filling up. Free some space, or enlarge it."))


def backups() -> Iterator[Finding]:
    remedy = _("The site backs itself up each night that it runs. `dtz backup --nightly` shows why it can't.")
    if newest := automatic.newest():
        made_at = automatic.made_at(newest)
        text = _("%(file)s, made %(time)s ago") % {"file": newest, "time": timesince(made_at)}
        is_old = timezone.now() - made_at > _OLD_BACKUP
        if not is_old and _has_missed_a_night(made_at):
            is_old, text = True, _("last night's is missing. The newest is %s") % text
        yield Finding(Level.WARN, "backup", text, remedy) if is_old else Finding(Level.OK, "backup", text)
    elif _has_missed_a_night():
        yield Finding(Level.WARN, "backup", _("there is none"), remedy)
    else:
        yield Finding(
            Level.NOTE, "backup", _("none yet; one is made once someone has come, and then each night")
        )
    for path in automatic.set_aside():
        remedy = _("The disk may be failing. Copy the newest backup to another machine, and delete this one.")
        yield Finding(Level.WARN, "backup", _("%s can't be read") % path, remedy)


def _has_missed_a_night(newest_at: datetime | None = None) -> bool:
    moment = timezone.now() - _TIME_TO_BACK_UP
    if newest_at and automatic.night_before(newest_at) >= automatic.night_before(moment):
        return False
    try:
        return automatic.is_missed(moment)
    except DatabaseFault:
        return False


def notes() -> Iterator[Finding]:
    if settings.PUBLIC_URL.startswith("https:") and not settings.TRUSTED_PROXIES:
        text = _("DTZ_TRUSTED_PROXIES is not set, so all visitors count as the proxy's one address in limits")
        yield Finding(Level.NOTE, "settings", text)
    if len(settings.SECRET_KEY) < 32:
        text = _("DTZ_SECRET_KEY is short enough to guess. Use 50 random characters, or leave it unset")
        yield Finding(Level.NOTE, "settings", text)
    for clip in voice.clip_files():
        if fault := voice.fault_of(clip):
            # A name from a Chinese Windows is no UTF-8.
            name = os.fsencode(clip).decode(errors="replace")
            text = _("%(file)s is not used: %(fault)s. See docs/table.md") % {"file": name, "fault": fault}
            yield Finding(Level.NOTE, "recordings", text)


class _Answer(NamedTuple):
    status: int
    body: bytes
    certificate_ends: datetime | None


def parts_down_at(address: str, patience_seconds: float) -> list[str]:
    try:
        return list(json.loads(_get(address, "/healthz", {}, patience_seconds).body)["down"])
    except (*_UNREACHABLE, LookupError, TypeError):
        return []


def from_outside(address: str, patience_seconds: float) -> Iterator[Finding]:
    if not address:
        text = _("set DTZ_PUBLIC_URL, or pass --url to `dtz doctor`, to check the site from outside")
        yield Finding(Level.SKIP, "websocket", text)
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
        remedy = _("Give the proxy a valid certificate for this name, with its whole chain.")
        yield Finding(Level.FAIL, "site", str(fault), missing_roots() or remedy)
    except _UNREACHABLE as fault:
        remedy = _("Start the site and its proxy, or correct DTZ_PUBLIC_URL.")
        yield Finding(Level.FAIL, "site", f"{address}: {fault}", remedy)
    else:
        problem = _("%(page)s answers %(status)d") % {"page": f"{address}/rules/", "status": page.status}
        remedy = _("Start the site (`systemctl start dtz`). Your own proxy must pass the Host header on.")
        yield verdict("site", "" if page.status == 200 else problem, remedy)
        yield _socket(address, socket.status)
        if page.certificate_ends:
            yield _certificate(page.certificate_ends)


def missing_roots() -> str:
    """What to do if no certificate at all can be checked, as with a new Python from python.org."""
    roots = ssl.get_default_verify_paths()
    if roots.cafile or roots.capath:
        return ""
    return _("This Python has no root certificates. On macOS, run its Install Certificates.command.")


def _socket(address: str, status: int) -> Finding:
    if status == 403:
        remedy = _("Run the web processes with DTZ_PUBLIC_URL=%s") % address
        return Finding(Level.FAIL, "websocket", _("the origin is refused"), remedy)
    remedy = _("The proxy must reach the site and pass the upgrade on, as deploy/nginx.conf does.")
    problem = "" if status == 101 else _("the upgrade is answered with %d") % status
    return verdict("websocket", problem, remedy)


def _certificate(ends: datetime) -> Finding:
    text = _("it ends on %s") % timezone.localdate(ends).isoformat()
    if ends - timezone.now() > _NEAR_ITS_END:
        return Finding(Level.OK, "certificate", text)
    remedy = _("Renew your own certificate, or see why Caddy has not: journalctl -u caddy")
    return Finding(Level.WARN, "certificate", text, remedy)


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


def trial_mail(recipient: str) -> Finding:
    if not settings.MAIL_CONFIGURED:
        return Finding(Level.FAIL, "mail", _("no mail server is set"), _("Set DTZ_SMTP_URL."))
    body = _("%s can send mail, so people can reset their passwords.") % settings.PUBLIC_URL
    try:
        send_mail(_("A trial mail from dtz"), body, None, [recipient])
    except (OSError, ValueError) as fault:
        return Finding(Level.FAIL, "mail", str(fault), _remedy(fault))
    addresses = {"sender": settings.DEFAULT_FROM_EMAIL, "recipient": recipient}
    return Finding(Level.OK, "mail", _("the server took a mail from %(sender)s to %(recipient)s") % addresses)


def _remedy(fault: Exception) -> str:
    match fault:
        case ssl.SSLCertVerificationError():
            invalid = _("The mail server's certificate is not valid for the host in DTZ_SMTP_URL.")
            return missing_roots() or invalid
        case smtplib.SMTPAuthenticationError() | UnicodeError():
            return _("Check the account in DTZ_SMTP_URL. QQ and 163 want an authorisation code as password.")
        case smtplib.SMTPSenderRefused():
            return _("Set DTZ_MAIL_FROM to the address of the account that logs in.")
        case smtplib.SMTPRecipientsRefused() | smtplib.SMTPDataError():
            return _("The mail server refused this mail. Try another recipient.")
    return _("Check the host and port in DTZ_SMTP_URL: smtps:// goes with 465, and smtp+tls:// with 587.")
