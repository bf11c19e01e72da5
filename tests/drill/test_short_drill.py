import pytest

from tests.drill.drill import Drill

# Other tests run beside these, so only the full drill holds recovery to its 10 seconds.
SHORT = {"tables": 4, "think_seconds": 0.2, "stuck_seconds": 30}


@pytest.mark.parametrize(
    "drill",
    [
        Drill("scaled", faults=7, turn_seconds=120, long_outages=False, **SHORT),
        Drill("embedded", faults=2, **SHORT),
    ],
    ids=["scaled", "embedded"],
)
def test_nothing_is_lost(drill):
    figures, wrong = drill.run()
    assert figures["moves acknowledged"] > 50
    assert {name: cases for name, cases in wrong.items() if cases} == {}


@pytest.mark.parametrize(
    ("plant", "caught"), [("forgetful", "moves applied twice"), ("unforgiving", "timeouts")]
)
def test_the_drill_catches_a_planted_fault(plant, caught):
    _figures, wrong = Drill("embedded", faults=2, turn_seconds=5, plant=plant, **SHORT).run()
    assert wrong[caught]
