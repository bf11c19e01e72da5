import pytest

from tests.drill.drill import Drill
from tests.drill.faults import FAULTS
from tests.support.selection import thorough

pytestmark = pytest.mark.slow

# Other tests run beside these, so only the full drill holds recoveries and stalls to its few seconds.
SHORT = {"tables": 4, "think_seconds": 0.2, "fault_seconds": 1, "stuck_seconds": 30, "stall_seconds": 30}


@pytest.mark.timeout(480)
@pytest.mark.parametrize("mode", FAULTS)
def test_nothing_is_lost_to_any_kind_of_fault(mode):
    figures, wrong = Drill(
        mode, faults=len(FAULTS[mode]), turn_seconds=120, long_outages=False, **SHORT
    ).run()
    assert {name: cases for name, cases in wrong.items() if cases} == {}
    assert figures["faults"].keys() == FAULTS[mode].keys()
    assert figures["moves acknowledged"] > 50
    assert all(figures.get(name) for name in ("votes", "accounts deleted", "competitions"))


@pytest.mark.tooling
@pytest.mark.parametrize(
    ("plant", "fault", "caught"),
    [
        ("forgetful", "drop connections", "moves applied twice"),
        thorough("unforgiving", "kill the process", "timeouts"),
        thorough("contagious", "poison a room", "untouched tables still for over 5 s"),
    ],
)
def test_the_drill_catches_a_planted_fault(plant, fault, caught):
    options = {
        **SHORT,
        "fault_seconds": 6,
        "stall_seconds": 5,
        "turn_seconds": 5 if caught == "timeouts" else 60,
    }
    _figures, wrong = Drill("embedded", faults=1, kinds=(fault,), plant=plant, **options).run()
    assert wrong[caught]
