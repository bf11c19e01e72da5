"""The words for why a result is not just its total."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from games.models import Result
from games.models.match import Absence
from games.table.verdicts import Verdict


def note_on(name: str, verdict: Verdict | Result) -> str:
    if verdict.absence:
        return _("%(name)s %(absence)s") % {"name": name, "absence": Absence(verdict.absence).label}
    return _("a bot made most of %s's moves") % name if verdict.by_bot else ""


def notes_on(results: Iterable[Result]) -> str:
    return _(", ").join(filter(None, (note_on(result.name, result) for result in results)))
