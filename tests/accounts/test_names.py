import pytest

from accounts.forms import NicknameField
from dtz_site.common.names import distinct


@pytest.mark.parametrize("name", ["二姨", "老周 🀄", "👨‍👩‍👧‍👦" * 6, "❤️", "José", "<b>&'\""])
def test_a_nickname_is_kept_as_typed(name):
    assert NicknameField().clean(name) == name


@pytest.mark.parametrize("typed", ["老\u200b周", " 老周\n", "\u202e老周", "老\u3164周\0", "老\u200d周\ud800"])
def test_what_cannot_be_seen_is_dropped(typed):
    assert NicknameField().clean(typed) == "老周"


def test_names_that_differ_are_left_alone_and_numbers_do_not_collide():
    assert distinct("老周", ["老张", "小周"]) == "老周"
    assert distinct("🐶", ["🐱"]) == "🐶"
    assert distinct("老周", ["老周", "老周2"]) == "老周 3"
