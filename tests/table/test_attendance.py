import re
from pathlib import Path

import pytest
from django.db import IntegrityError
from django.utils import timezone

from games.models import Seat
from tests.support.scenes import start_match

IMPOSSIBLE = [
    (0, {"attendance": "left"}),
    (0, {"away_since": timezone.now()}),
    (0, {"bot": "hard"}),
    (0, {"user": None}),
    (1, {"kind": "person"}),
    (1, {"bot": ""}),
]


@pytest.mark.parametrize(("index", "columns"), IMPOSSIBLE)
def test_an_impossible_seat_can_not_be_stored(people, index, columns):
    start_match([people[0], None])
    with pytest.raises(IntegrityError):
        Seat.objects.filter(index=index).update(**columns)


def test_one_module_changes_how_a_seat_attends(request):
    assigns = re.compile(
        r"^\s*[\w., ]*\.(attendance|away_since|autoplay|timeouts)\b[\w., ]* \+?= ", re.MULTILINE
    )
    sources = Path(request.config.rootpath, "games").rglob("*.py")
    assert [path.name for path in sources if assigns.search(path.read_text())] == ["attendance.py"]
