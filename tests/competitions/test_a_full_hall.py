import re
from html import unescape
from unittest import mock

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.guests import create_guest, recovery_path
from dtz_site.common import fragments
from games.competitions import entries, rounds
from games.models import Board, Competition, Room
from games.models.options import STANDARD
from tests.support.scenes import client_of, pass_time, play_out, run_due

pytestmark = pytest.mark.slow

POLL = {"HX-Request": "true"}


@pytest.fixture
def competition(people):
    options = {**STANDARD, "mode": "three_decks", "players": 2, "max_deals": 1}
    made = Competition.objects.create(
        name="杯", organiser=people[4], options=options, rounds=2, bot="beginner"
    )
    for person in people[:4]:
        entries.enter(made.pk, person)
    return made


def poller(page):
    address, seconds = re.search(r'hx-get="([^"]+)" hx-trigger="every (\d+)s"', page.text).groups()
    return unescape(address), int(seconds)


def test_two_hundred_newcomers_enter_from_one_address_and_share_the_polls(competition):
    competition.entrants.all().delete()
    for number in range(200):
        Client().post(competition.get_absolute_url(), {"intent": "enter", "nickname": f"选手{number}"})
    assert competition.entrants.count() == 200
    assert poller(Client().get(competition.get_absolute_url()))[1] == 14


def test_a_poll_that_has_nothing_to_tell_is_one_query(competition, people):
    client = client_of(people[0])
    address, _seconds = poller(client.get(competition.get_absolute_url()))
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address, headers=POLL).status_code == 204
    assert len(queries) == 1
    entries.enter(competition.pk, people[4])
    changed = client.get(address, headers=POLL)
    assert "表妹" in changed.text
    assert client.get(poller(changed)[0], headers=POLL).status_code == 204


def test_the_lists_are_drawn_once_and_each_reader_still_finds_their_own_row(competition, people):
    Competition.objects.update(pick_seats=True)
    for place, person in enumerate(people[:2]):
        client_of(person).post(competition.get_absolute_url(), {"pick": place})
    client_of(people[2]).get(competition.get_absolute_url())
    with mock.patch.object(fragments, "render_to_string", wraps=fragments.render_to_string) as draw:
        pages = [client_of(person).get(competition.get_absolute_url()).text for person in people[:2]]
    assert draw.call_count <= 4
    for person, page in zip(people, pages, strict=False):
        assert re.findall(r'<tr class="mine">\s*<th scope="row">\s*<bdi[^>]*>(\w+)', page) == [person.name]
        assert re.findall(r'class="choice current"[^>]*>.*?<bdi[^>]*>(\w+)', page) == [person.name]
    assert (
        "Free seat"
        not in Client().get(competition.get_absolute_url(), headers={"Accept-Language": "zh"}).text
    )


def test_a_guest_who_logs_in_is_still_shown_as_entered(competition):
    guest, other = create_guest("客"), create_guest("主")
    entries.enter(competition.pk, guest)
    client = client_of(guest)
    client.get(competition.get_absolute_url())
    client.post(recovery_path(other))
    client.post("/accounts/merge/", {"merge": "客"})
    assert "You are entered" in client.get(competition.get_absolute_url()).text


def test_a_round_opens_a_table_at_a_time_and_a_worker_finishes_what_a_crash_left(competition):
    real = rounds._open_board

    def open_only_one(*arguments):
        if Board.objects.exists():
            raise SystemExit
        real(*arguments)

    with mock.patch.object(rounds, "_open_board", open_only_one), pytest.raises(SystemExit):
        rounds.start_round(competition.pk, 1)
    assert Board.objects.count() == 1
    assert run_due() == ["advance_competition"]
    assert Board.objects.count() == 2


def test_an_earlier_rounds_tables_are_a_tap_away_and_stay_through_a_poll(competition):
    rounds.start_round(competition.pk, 1)
    for room in Room.objects.all():
        play_out(room)
    run_due()
    pass_time(181)
    assert "Round 1, table" not in Client().get(competition.get_absolute_url()).text
    earlier = Client().get(f"{competition.get_absolute_url()}?round=1")
    assert earlier.text.count("Round 1, table") == 2
    assert "round=1" in poller(earlier)[0]


def test_a_name_that_cleaning_makes_too_long_is_refused(database):
    form = {"nickname": "o", "mode": "four_decks", "players": 4, "seating": "draw", "bot": "beginner"}
    answer = Client().post("/competitions/new/", {**form, "name": "x" * 39 + "\u095b"})
    assert ("at most 40 characters" in answer.text, Competition.objects.exists()) == (True, False)
