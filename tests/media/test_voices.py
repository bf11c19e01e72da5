"""Voice messages, things that are thrown, and one's own calls."""

import base64
import json

import pytest

from accounts.guests import create_guest, delete_user, merge
from accounts.models import User
from games.clubs import membership
from games.models import Message, Recording, Speech
from games.refusals import Code
from games.table import actions
from games.table.actions import chatting
from tests.support.scenes import ask, client_of, found_club, later, register, start_match, table_of, tap
from tests.support.sounds import as_sent, heard, voice


def post(person, address, samples):
    return client_of(person).post(address, as_sent(samples), "application/octet-stream")


def talk(room, person, samples):
    """The refusal's code, or else the clip's address."""
    code = post(person, f"/r/{room.number}/talk/", samples).json().get("code")
    return code or f"/r/{room.number}/speech/{table_of(room).chat[-1].id}/"


def statuses(address, people):
    return [client_of(person).get(address).status_code for person in people]


@pytest.fixture
def room(people):
    room = start_match(people[:2])
    actions.perform(room.pk, people[2].pk, actions.Watch())
    return room


@pytest.mark.parametrize("level", [0.02, 0.9])
def test_a_clip_is_trimmed_evened_and_small(room, people, level):
    mp3 = client_of(people[1]).get(talk(room, people[0], voice(3, level, silence=2))).content
    assert heard(mp3) == (
        pytest.approx(3.2, abs=0.15),
        pytest.approx(0.13, abs=0.03),
        pytest.approx(220, abs=30),
    )
    assert (len(mp3) < 3 * 6000, table_of(room).chat[-1].seconds) == (True, 3)


@pytest.mark.parametrize(
    ("samples", "code"),
    [
        (voice(2, level=0), Code.NOTHING_HEARD),
        (voice(0), Code.NOTHING_HEARD),
        (voice(0.03, silence=1), Code.NOTHING_HEARD),
        (voice(22), Code.SOUND_TOO_LONG),
    ],
    ids=["silence", "empty", "a tap", "too long"],
)
def test_what_is_no_speech_is_refused(room, people, samples, code):
    assert (talk(room, people[0], samples), table_of(room).chat) == (code, ())


def test_only_those_who_may_read_the_chat_fetch_a_clip(room, people):
    address = talk(room, people[0], voice(1))
    assert statuses(address, [*people[:4], None]) == [200, 200, 200, 403, 403]
    elsewhere = start_match([people[3], None])
    assert statuses(address.replace(room.number, elsewhere.number), [people[3]]) == [404]
    ask(room, people[2], "look", seat=0)
    ask(room, people[0], "vote", vote=table_of(room).vote.pk, agree=True)
    assert statuses(talk(room, people[2], voice(1)), people[:3]) == [404, 404, 200]


def test_a_mute_and_a_room_without_chat_stop_voices_and_throws(room, people):
    User.objects.filter(pk=people[0].pk).update(is_muted=True)
    quiet = start_match(people[3:], chat=False)
    for where, person, code in ((room, people[0], Code.MUTED), (quiet, people[3], Code.CHAT_OFF)):
        assert client_of(person).get(f"/r/{where.number}/talk/").json()["code"] == code
        assert (
            talk(where, person, voice(1)) == ask(where, person, "throw", thing="egg", seat=1)["code"] == code
        )


def test_throws_are_limited_and_need_a_thing_and_another_seat(room, people, monkeypatch):
    monkeypatch.setattr("dtz_site.common.limits.time.time", lambda: 1e9)
    for thing, seat in (("rock", 1), ("egg", 0), ("egg", 3)):
        assert ask(room, people[0], "throw", thing=thing, seat=seat)["code"] == Code.STALE
    codes = [ask(room, people[1], "throw", thing="tea", seat=0).get("code") for _throw in range(6)]
    assert codes == [None] * 5 + [Code.CHAT_TOO_FAST]


def test_a_clip_goes_after_a_day_unless_it_was_reported_and_then_only_an_admin_hears_it(room, people):
    plain, reported = (talk(room, people[0], voice(1)) for _clip in range(2))
    line, admin = (
        table_of(room).chat[-1].id,
        client_of(User.objects.create(username="admin", is_staff=True, is_superuser=True)),
    )
    assert admin.get(f"/reported/{line}/").status_code == 404
    ask(room, people[1], "report", message=line)
    with later(24 * 3600 + 1):
        assert [client_of(people[1]).get(each).json()["code"] for each in (plain, reported)] == [
            Code.SPEECH_GONE
        ] * 2
        chatting.delete_old_chat()
    delete_user(User.objects.filter(pk=people[0].pk))
    assert (Speech.objects.get().pk, Message.objects.count()) == (line, 1)
    assert f"/reported/{line}/" in admin.get("/admin/games/message/").text
    assert (admin.get(f"/reported/{line}/").status_code, statuses(f"/reported/{line}/", [people[1]])) == (
        200,
        [403],
    )


def record(person, name, pitch):
    assert post(person, f"/accounts/voice/{name}/", voice(0.6, pitch=pitch, silence=0.5)).json() == {}


def pitches(room, listener):
    client = client_of(listener)
    return {
        User.objects.get(pk=user_id).name: {
            name: round(heard(client.get(at).content)[2], -2) for name, at in own.items()
        }
        for user_id, own in client.get(f"/r/{room.number}/voices/").json().items()
    }


def test_a_table_hears_her_own_calls_and_the_lent_ones_for_those_who_have_none(people):
    club = found_club(*people)
    room = [tap(club, person) for person in people[:2]][-1]
    for person, name, pitch in ((0, "bomb", 100), (0, "bomb", 200), (2, "bomb", 300), (2, "pass", 300)):
        record(people[person], name, pitch)
    assert (pitches(room, people[1]), table_of(room).room.voices_version) == (
        {"二姨": {"bomb": 200}, "老周": {}},
        2,
    )
    unlent = f"/r/{room.number}/voices/{Recording.objects.get(name='pass').pk}/"
    assert statuses(unlent, people[:1]) == [404]
    client_of(people[2]).post("/accounts/voice/", {"lend": club.members.get(user=people[2]).pk})
    assert pitches(room, people[1]) == {
        "二姨": {"bomb": 200, "pass": 300},
        "老周": {"bomb": 300, "pass": 300},
    }
    assert statuses(unlent, [people[0], people[4]]) == [200, 403]
    membership.leave(club.members.get(user=people[2]))
    User.objects.filter(pk=people[0].pk).update(is_muted=True)
    assert pitches(room, people[1]) == {"二姨": {}, "老周": {}}


def test_recordings_are_downloaded_merged_and_deleted_with_their_person(database):
    guest, account = create_guest("外公"), register("外公的账号")
    for person, name, pitch in ((guest, "pass", 200), (guest, "xi", 200), (account, "pass", 300)):
        record(person, name, pitch)
    talk(start_match([guest, None]), guest, voice(1))
    merge(guest, account)
    data = json.loads(client_of(account).get("/accounts/export/").getvalue())
    sounds = {each.get("name"): base64.b64decode(each["mp3"]) for each in data["recordings"] + data["chat"]}
    assert {name: round(heard(mp3)[2], -2) for name, mp3 in sounds.items()} == {
        "pass": 300,
        "xi": 200,
        None: 200,
    }
    client_of(account).delete("/accounts/voice/xi/")
    assert Recording.objects.get().name == "pass"
    delete_user(User.objects.filter(pk=account.pk))
    assert (Recording.objects.count(), Speech.objects.count()) == (0, 0)
