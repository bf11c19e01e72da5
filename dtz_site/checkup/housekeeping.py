"""What goes wrong slowly, on a site that nobody watches."""

import shutil
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseFault
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from dtz_site.backup import nightly, shelf
from games.web import voice

from .finding import Finding, Level

_OLD_BACKUP = timedelta(days=2)
_GB = 1024**3


def free_space() -> Finding:
    disk = shutil.disk_usage(settings.DATA_DIR)
    sizes = {"free": filesizeformat(disk.free), "total": filesizeformat(disk.total)}
    text = _("%(free)s free of %(total)s") % sizes
    if disk.free >= max(_GB, min(disk.total / 10, 5 * _GB)):
        return Finding(Level.OK, "space", text)
    return Finding(Level.WARN, "space", text, _("The disk is filling up. Free some space, or enlarge it."))


def backups() -> Iterator[Finding]:
    remedy = _("The site backs itself up each night that it runs. `dtz backup --nightly` shows why it can't.")
    if newest := shelf.newest():
        made_at = shelf.made_at(newest)
        text = _("%(file)s, made %(time)s ago") % {"file": newest, "time": timesince(made_at)}
        is_old = timezone.now() - made_at > _OLD_BACKUP
        yield Finding(Level.WARN, "backup", text, remedy) if is_old else Finding(Level.OK, "backup", text)
    elif _should_have_a_backup():
        yield Finding(Level.WARN, "backup", _("there is none"), remedy)
    else:
        yield Finding(Level.NOTE, "backup", _("none yet; one is made each night at 04:00, China time"))
    for path in shelf.set_aside():
        remedy = _("The disk may be failing. Copy the newest backup to another machine, and delete this one.")
        yield Finding(Level.WARN, "backup", _("%s can't be read") % path, remedy)


def _should_have_a_backup() -> bool:
    try:
        return timezone.now() - nightly.database_made_at() > _OLD_BACKUP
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
            text = _("%(file)s is not used: %(fault)s. See docs/table.md") % {"file": clip, "fault": fault}
            yield Finding(Level.NOTE, "recordings", text)
