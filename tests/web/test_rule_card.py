import re
from itertools import pairwise

import pytest

from accounts.guests import create_guest
from games.engine import MODES, Rules, read_play
from games.rulebook.card import card_of
from tests.support.scenes import waiting_room


def page(client, address):
    return client.get(address, headers={"Accept-Language": "en"}).content.decode()


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("make", [Rules, Rules.regional])
def test_the_engine_reads_each_example_as_the_card_says(make, mode):
    rules = make(mode, 4)
    card = card_of(rules)
    for row in card.ordinary + card.big:
        assert read_play(rules, row.example).shape is row.shape
    for weaker, stronger in pairwise([card.ordinary[-1], *card.big]):
        assert read_play(rules, stronger.example).beats(read_play(rules, weaker.example))


@pytest.mark.parametrize(
    ("options", "shown", "absent"),
    [
        ({"mode": "three_decks"}, ["Bomb &lt; Tongzi &lt; Dizha", "Tongzi K <b>+100"], ["Xi ", '"BJ"']),
        ({"mode": "three_decks", "jokers": True}, ['"BJ"', "Big joker <b>+400"], []),
        ({"mode": "happy_xi"}, ["Xi 2 <b>+700"], ["Tongzi K <b>"]),
        ({"kickers": False, "dizha": False}, ["No kickers"], ["0–2", "Dizha"]),
        ({"suit_order": False, "high_runs": True}, ["by rank alone", "up to Big joker", "up to 2;"], ["♠"]),
        (
            {"must_beat": True, "xi_accumulates": True, "place_unit": 60},
            ["may not pass", "beaten ones", "±120"],
            [],
        ),
    ],
)
def test_the_card_follows_the_room(database, client, options, shown, absent):
    room = waiting_room([create_guest("二姨")], **{"mode": "four_decks", "players": 4, **options})
    card = page(client, f"/rules/card/?room={room.number}").partition("shapes-card")[2]
    assert [words for words in shown if words not in card] == []
    assert [words for words in absent if words in card] == []


def test_the_contents_name_every_section_in_order(db, client):
    text = page(client, "/rules/")
    sections = re.findall(r'<section id="([\w-]+)">\s*<h2>(.*?)</h2>', text)
    assert len(sections) == 10
    assert re.findall(r'<li><a href="#([\w-]+)">(.*?)</a>', text) == sections
