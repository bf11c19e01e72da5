import pytest

from tests.support.scenes import client_of, register


@pytest.fixture
def organiser(database):
    client = client_of(user := register("组织者"))
    client.user = user
    return client


@pytest.fixture
def first_seat_wins(monkeypatch):
    monkeypatch.setattr(
        "games.table.matches.shuffled_hands", lambda rules: ["2S", "5S 6S", "2H", "5H 6H"][: rules.players]
    )
