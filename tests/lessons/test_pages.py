import pytest

from accounts.guests import create_guest
from accounts.models import User
from games.lessons.exercises import Exercise
from games.lessons.progress import PLACES
from games.models import Room
from tests.support.scenes import client_of, found_club, quick_match, waiting_room

pytestmark = pytest.mark.any_database

OFFER, WAY_BACK = 'data-testid="learn"', 'data-testid="to-invitation"'


def page(client, address):
    response = client.get(address, headers={"Accept-Language": "en"})
    assert response.status_code == 200
    return response.content.decode()


def solve(client, place):
    step = place.step
    if isinstance(step, Exercise):
        fields = {"action": "play", "cards": step.solution}
    else:
        fields = {"action": "answer", "choice": [choice.is_right for choice in step.choices].index(True)}
    return client.post(f"{place.get_absolute_url()}act/", fields).json()


def test_the_whole_course_makes_no_account_and_ends_in_a_practice_match(database, client):
    for place in PLACES:
        assert OFFER in page(client, "/")
        assert 'data-testid="task"' in page(client, place.get_absolute_url())
        answer = solve(client, place)
        assert 'data-testid="solved"' in answer["frames"][-1]["html"]
        assert answer["onward"]["header"]["state"]["deal"] == (place.following or place).key
    assert not User.objects.exists()
    assert OFFER not in page(client, "/")
    assert "You have done every lesson" in page(client, "/learn/")
    assert 'action="/rooms/practice/"' in answer["frames"][-1]["html"]
    assert client.post("/rooms/practice/", {"coach": "on"}).url == Room.objects.get().get_absolute_url()


@pytest.mark.parametrize(
    ("step", "fields"),
    [
        ("points/3", {"action": "play", "cards": "KH"}),
        ("points/3", {"action": "play", "cards": "6D"}),
        ("points/3", {"action": "play", "cards": "BJ"}),
        ("shapes/2", {"action": "pass"}),
        ("score-sheet/2", {"action": "answer", "choice": 0}),
    ],
)
def test_a_wrong_try_is_explained_and_not_counted(db, client, step, fields):
    answer = client.post(f"/learn/{step}/act/", fields).json()
    assert 'data-testid="explanation"' in answer["frames"][-1]["html"]
    assert answer["onward"]["header"]["state"]["address"] == f"/learn/{step}/"
    assert "lessons" not in client.cookies


@pytest.mark.parametrize(
    ("step", "fields", "status"),
    [
        ("beating/1", {"action": "play", "cards": "3Z"}, 400),
        ("beating/1", {"action": "answer", "choice": 0}, 400),
        ("score-sheet/2", {"action": "answer", "choice": -1}, 400),
        ("score-sheet/2", {"action": "pass"}, 400),
        ("beating/1", {"action": "swipe", "cards": "5S 6S"}, 200),
        ("shapes/3", {"action": "preview", "cards": "5S 5H 5C"}, 200),
        ("shapes/3", {"action": "preview"}, 200),
        ("beating/0", {}, 404),
        ("nothing/1", {}, 404),
    ],
)
def test_bad_input(db, client, step, fields, status):
    assert client.post(f"/learn/{step}/act/", fields).status_code == status


def test_progress_outlasts_signing_up_and_can_be_cleared(db, client):
    for place in (*PLACES[:2], PLACES[0]):
        solve(client, place)
    password = "a long enough secret"
    client.post("/accounts/signup/", {"username": "sun", "password1": password, "password2": password})
    assert User.objects.get().username == "sun"
    assert f"2 of {len(PLACES)} steps done" in page(client, "/learn/")
    assert 'href="/learn/beating/3/"' in page(client, "/")
    client.post("/learn/start-over/")
    assert "Start the first lesson" in page(client, "/learn/")


def test_someone_who_has_played_is_not_offered_them(database):
    player, other, newcomer = (create_guest(name) for name in ("二姨", "老周", "小孙"))
    quick_match([player, other])
    for address in ("/", waiting_room([other]).get_absolute_url(), found_club(other).get_absolute_url()):
        assert OFFER in page(client_of(newcomer), address)
        assert OFFER not in page(client_of(player), address)
    assert 'href="/learn/"' in page(client_of(player), "/")


@pytest.mark.parametrize(
    "make", [lambda host: waiting_room([host], players=4), found_club], ids=["room", "club"]
)
def test_the_way_back_to_an_invitation_shows_until_it_is_taken_up(database, client, make):
    address = make(create_guest("外婆")).get_absolute_url()
    assert f'href="/learn/beating/1/?from={address}"' in page(client, address)
    page(client, f"/learn/beating/1/?from={address}")
    link = f'href="{address}" {WAY_BACK}'
    for each in ("/learn/", "/learn/bombs/2/", "/"):
        assert link in page(client, each)
    assert link in solve(client, PLACES[-1])["frames"][-1]["html"]
    client.post(address, {"nickname": "小孙", "intent": "sit"})
    assert WAY_BACK not in page(client, "/")


@pytest.mark.parametrize(
    "address", ["//elsewhere.test/r/123456/", "/accounts/logout/", "/r/1/", "\0", "/c/" + "x" * 999]
)
def test_only_a_room_or_a_club_is_a_way_back(db, client, address):
    assert WAY_BACK not in client.get("/learn/", {"from": address}).content.decode()
