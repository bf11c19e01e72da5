"""Whether the backups are being made, and are reaching somewhere else."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseFault
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from dtz_site import Trouble
from dtz_site.backup import local, outside

from .findings import Finding, Level

_OLD, _TIME_TO_DO_IT = timedelta(days=2), timedelta(minutes=20)


def findings() -> Iterator[Finding]:
    newest = local.newest()
    yield _local(newest)
    yield _damaged()
    yield _outside(newest)


def _local(newest: Path | None) -> Finding:
    made_at = local.made_at(newest) if newest else None
    latest = _("The newest was made %s ago.") % timesince(made_at) if made_at else _("There is none.")
    technical = (str(newest or local.folder()),)
    remedy = _("Tap “Back up now” in the admin, or run `dtz backup`. If that fails, it says why.")
    if failure := local.MAKING.failure():
        text = _("The last backup failed. %(cause)s %(latest)s") % {"cause": failure, "latest": latest}
        remedy = _("Mend that, then tap “Back up now” in the admin.")
        return Finding(Level.WARN, "backup", text, remedy, (failure.detail, *technical))
    if (made_at and timezone.now() - made_at > _OLD) or _has_missed_a_night(made_at):
        return Finding(Level.WARN, "backup", _("Last night's is missing. %s") % latest, remedy, technical)
    if not newest:
        return Finding(
            Level.NOTE, "backup", _("None yet. One is made once someone has come, then each night.")
        )
    return Finding(Level.OK, "backup", latest, technical=technical)


def _has_missed_a_night(newest_at: datetime | None) -> bool:
    moment = timezone.now() - _TIME_TO_DO_IT
    if newest_at and local.night_before(newest_at) >= local.night_before(moment):
        return False
    with suppress(DatabaseFault):
        return local.is_missed(moment)
    return False


def _damaged() -> Finding:
    if not (damaged := local.set_aside()):
        return Finding(Level.OK, "old backups", _("None is known to be damaged."))
    text = _("%s can't be read. The disk may be failing.") % ", ".join(path.name for path in damaged)
    remedy = _("See that a sound backup is kept somewhere else, then delete the damaged in the admin.")
    return Finding(Level.WARN, "old backups", text, remedy)


def _outside(newest: Path | None) -> Finding:
    remedy = _("Open “Outside copy” in the admin, and try the storage again.")
    try:
        place, failure = outside.storage(), outside.SENDING.failure()
    except Trouble as trouble:
        return Finding(Level.WARN, "outside", str(trouble), remedy)
    if not place:
        text = _("Every backup is on this server. If its rent lapses or its disk dies, all is lost for good.")
        return Finding(Level.RISK, "outside", text, _("Set up an outside copy in the admin."))
    sent = outside.sent_up_to()
    made_at = local.made_at(newest) if newest else None
    if failure or (sent and made_at and sent < made_at < timezone.now() - _TIME_TO_DO_IT):
        # A storage's own words and address are not for an alert.
        text = _("The newest backup has not reached the storage.")
        return Finding(Level.WARN, "outside", text, remedy, (str(failure), failure.detail) if failure else ())
    if not sent:
        return Finding(Level.NOTE, "outside", _("The first copy has not arrived yet."))
    if (
        place.folder
        and place.folder.exists()
        and place.folder.stat().st_dev == settings.DATA_DIR.stat().st_dev
    ):
        text = _("The copies go to a folder on the site's own disk, and would be lost with it.")
        return Finding(Level.RISK, "outside", text, _("Choose another disk, or a storage service."))
    text = _("An encrypted copy from %s ago is there, and was read back.") % timesince(sent)
    return Finding(Level.OK, "outside", text, technical=(place.place,))
