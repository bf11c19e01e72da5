"""Our own parsers take anything without a traceback, and bad input changes nothing."""

import json
import os
import time

import pytest
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from games import engine
from games.history import uploads
from games.live import protocol
from games.live.screen.frames import Feed
from games.live.screen.overlays import Viewer
from tests.support.scenes import start_match, table_of, waiting_room

pytestmark = pytest.mark.slow

seeded = settings(
    max_examples=int(os.environ.get("DTZ_FUZZ_EXAMPLES", 300)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

any_text = st.text(st.characters(), max_size=12)
card_text = st.lists(
    st.sampled_from(["5S", "6s", "♥K", "10", "T♦", "大王", "LJ", "不要", "，", " ", "\ufe0f", "\0"])
    | any_text,
    max_size=5,
).map(" ".join)
scalars = st.none() | st.booleans() | st.integers() | st.integers(-1, 5) | st.floats() | card_text
anything = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=6,
)

RECORD = {
    "format": "dtz-record/1",
    "rules": {"mode": "three_decks", "players": 2, "cap": 100, "max_deals": 2, "kickers": True},
    "names": ["a", "b"],
    "first_leader": 0,
    "deals": [{"hands": ["5S KH KH KH", "10D 6C 7C"], "moves": ["5S", "10D", "KH KH KH", "pass"]}],
    "dissolved": False,
}


@st.composite
def damaged(draw, value):
    if not isinstance(value, dict | list) or draw(st.integers(0, 5)) == 0:
        return draw(anything)
    copy, key = (
        value.copy(),
        draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))),
    )
    copy[key] = draw(damaged(value[key]))
    return copy


@seeded
@given(card_text)
def test_cards(text):
    try:
        cards = engine.parse_cards(text)
    except ValueError:
        return
    assert engine.parse_cards(engine.format_cards(cards)) == cards


@seeded
@given(data=damaged(RECORD).map(lambda record: json.dumps(record).encode()) | st.binary(max_size=40))
@example(data=json.dumps({**RECORD, "names": ["\ud800\0", "\u202e"]}).encode())
@example(data=json.dumps({**RECORD, "deals": [], "dissolved": True}).encode())
def test_records(database, client, data):
    try:
        key = uploads.keep(data, None).key
    except uploads.BadRecord as bad:
        message = bad.detail
    else:
        message = client.get(f"/matches/{key}/replay/?move=9", follow=True).content
        assert client.get(f"/matches/{key}/").status_code == 200
    assert message


FIELDS = (
    "id",
    "cards",
    "text",
    "phrase",
    "seat",
    "kind",
    "vote",
    "level",
    "occupant",
    "message",
    "on",
    "heard",
)
plausible = st.sampled_from(
    ["pause", "dissolve", "autoplay", "claim", "hard", "nice", "5S", "1", 0, 1, 3, True]
)
frames = st.fixed_dictionaries(
    {"action": st.sampled_from([*protocol.REQUESTS, "other"])},
    optional={},
).flatmap(
    lambda frame: st.dictionaries(st.sampled_from(FIELDS), plausible | anything, max_size=3).map(
        lambda more: {**frame, **more}
    )
)


@pytest.fixture(params=["waiting", "playing"])
def room(request, people):
    seated = [people[0], people[1], None]
    return (
        start_match(seated, ["5S 6S", "7S", "8S"])
        if request.param == "playing"
        else waiting_room(seated, players=4, pick_seats=True)
    )


@seeded
@given(frame=frames | anything | any_text)
@example(frame={"action": "say", "text": "\ud800\0"})
@example(frame={"action": "move", "seat": "9" * 3000})
@example(frame="[" * 4000)
def test_frames(room, people, frame):
    before = table_of(room)
    text = (
        frame
        if isinstance(frame, str)
        else json.dumps({"version": before.turn, **frame} if isinstance(frame, dict) else frame)
    )
    with transaction.atomic():
        reply = protocol.respond(protocol.read(text, time.monotonic()), before, people[0].pk)
        after = table_of(room)
        assert after.room.revision == before.room.revision + ("done" in reply)
        assert Feed(Viewer(people[1].pk, "en")).next_frame(after, reply=reply).encode()
        transaction.set_rollback(True)
