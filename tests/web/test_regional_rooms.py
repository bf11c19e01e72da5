"""The regional options, from the form to the score sheet."""

import re
from dataclasses import asdict

import pytest
from django.utils import translation

from games.bots import advise
from games.engine import MODES, Rules
from games.history.records import record_of
from games.live.screen.felt import Felt, Sitter
from games.models import Match as StoredMatch
from games.models import Result, Room
from games.models.options import STANDARD
from games.refusals import Code, Refused, words_for
from games.rooms.forms import PRESETS, RoomOptionsForm
from games.teacher.words import words_of_advice
from games.words import option_setting
from tests.bots.positions import view_after
from tests.support.scenes import client_of, play, play_out, register, start_match

ENGLISH = {"HTTP_ACCEPT_LANGUAGE": "en"}
FORM = {"nickname": "二姨", "mode": "four_decks", "players": 4, "cap": ""} | dict.fromkeys(
    ("kickers", "dizha", "suit_order"), "on"
)
XI_HANDS = ["8S 8S 8S 8S BJ BJ BJ BJ", "9D 9D 9D 9D 7D"]
XI_MOVES = ["8S 8S 8S 8S", "9D 9D 9D 9D", "BJ BJ BJ BJ", ""]


def rules_made_by(client, **fields):
    assert client.post("/rooms/new/", FORM | fields).status_code == 302
    return Room.objects.get().rules


def test_a_room_stores_every_option(database, client):
    assert rules_made_by(client) == asdict(Rules("four_decks", 4))


def test_a_switch_that_is_not_sent_is_off(database, client):
    stored = rules_made_by(client, dizha=[], place_unit="６０")
    assert Rules(**stored) == Rules("four_decks", 4, dizha=False, place_unit=60)


def test_an_option_without_effect_is_dropped_even_if_it_is_wrong(database, client):
    stored = rules_made_by(client, players=2, place_unit="很多", tongzi_from="J", tongzi_bonus="on")
    assert Rules(**stored) == Rules("four_decks", 2)


def test_no_cap_is_kept_for_the_next_room(database, client):
    assert Rules(**rules_made_by(client, cap=0, max_deals=8)) == Rules("four_decks", 4, cap=None, max_deals=8)
    assert 'name="cap" value="0"' in client.get("/rooms/new/").text
    page = client.get(Room.objects.get().get_absolute_url(), **ENGLISH).text
    assert "No cap" in page


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"cap": 0}, "say how many deals"),
        ({"cap": "不封顶", "end_reward": 5}, "Type 0, or a whole number from 100 to 5000"),
        ({"cap": 0, "max_deals": 99}, "from 1 to 50"),
        ({"place_unit": 65}, "go in tens"),
        ({"place_unit": 500}, "from 0 to 200"),
        ({"mode": "three_decks", "tongzi_from": "Q"}, "valid choice"),
    ],
)
def test_a_wrong_choice_is_explained_in_the_open(database, client, fields, words):
    page = client.post("/rooms/new/", FORM | fields, **ENGLISH).text
    assert words in page
    assert "<details open>" in page
    assert not Room.objects.exists()


@pytest.mark.parametrize("mode", MODES)
def test_a_regional_set_is_a_preset_and_keeps_the_form_folded(mode):
    wanted = Rules.regional(mode, 4).written()
    chosen = ({**STANDARD, **options} for *_words, options in PRESETS)
    (preset,) = (options for options in chosen if wanted.items() <= options.items())
    assert not RoomOptionsForm(initial=preset).starts_unfolded
    assert RoomOptionsForm(initial={**preset, "must_beat": True}).starts_unfolded


def test_a_change_to_nothing_is_not_called_off():
    with translation.override("en"):
        assert [option_setting("cap", None), option_setting("place_unit", 0)] == ["No cap", "Place points: 0"]
        assert option_setting("max_deals", None) == "Most deals: no limit"


@pytest.mark.parametrize(("suit_order", "needed"), [(True, "a higher Tongzi"), (False, "a Tongzi above 8")])
def test_a_refusal_asks_for_a_higher_rank_where_suits_do_not_count(suit_order, needed):
    view = view_after(["8D 8D 8D 5S", "6S"], "8D 8D 8D", mode="four_decks", suit_order=suit_order)
    with translation.override("en"):
        assert needed in words_for(Refused(Code.DOES_NOT_BEAT, rules=view.rules, to_beat=view.to_beat))


def test_the_rules_page_tells_a_room_s_differences(database, client):
    number = start_match([register("a"), None], **Rules.regional("four_decks", 2).written()).number
    plain, own = (client.get(f"/rules/{query}", **ENGLISH).text for query in ("", f"?room={number}"))
    for sentence in (
        "Pair runs go as high as Big joker, and planes as high as 2.",
        "Suits do not rank:",
    ):
        assert f"In this room: {sentence}" in own
        assert sentence not in plain


@pytest.mark.parametrize(
    ("options", "listed", "has_jokers"),
    [
        ({}, ["Bomb", "Dizha", "Tongzi", "Xi"], True),
        ({"dizha": False}, ["Bomb", "Tongzi", "Xi"], True),
        ({"mode": "three_decks"}, ["Bomb", "Dizha", "Tongzi"], False),
    ],
)
def test_a_room_s_rules_list_only_what_it_has(database, client, options, listed, has_jokers):
    number = start_match([register("a"), None], **options).number
    panel = client.get(f"/rules/?room={number}", headers={"HX-Request": "true"}, **ENGLISH).text
    assert re.findall("<dt>(.*?)</dt>", panel.partition('id="big-shapes"')[2]) == listed
    assert ("Dizha" in panel, 'data-card="BJ"' in panel) == ("Dizha" in listed, has_jokers)
    assert set(re.findall(r'href="#([a-z-]{2,})"', panel)) <= set(re.findall(' id="(.*?)"', panel))


@pytest.mark.parametrize(("mode", "marked"), [("four_decks", 0), ("three_decks", 8)])
def test_the_hand_marks_no_dizha_where_there_is_none(mode, marked):
    view = view_after(["7S 7S 7H 7H 7C 7C 7D 7D", "5S"], mode=mode, dizha=False)
    hand = Felt(view, (Sitter("a"), Sitter("b")), "en", True).parts_for(view)["hand"]
    assert str(hand).count('class="card dizha"') == marked


def test_the_pot_and_the_advice_count_the_xi_that_are_at_stake():
    view = view_after(
        [XI_HANDS[0] + " 6D", XI_HANDS[1]], *XI_MOVES[:2], mode="four_decks", xi_accumulates=True
    )
    assert "+200" in Felt(view, (Sitter("a"), Sitter("b")), "en", True).parts_for(view)["pot"]
    with translation.override("en"):
        assert words_of_advice(advise(view)[0], view) == "A bonus of 400, if nobody beats it"


@pytest.mark.parametrize(("adds_up", "lines", "beaten", "earned"), [(True, 3, 0, 3), (False, 0, 2, 1)])
def test_the_sheet_shows_each_xi_that_adds_up(database, adds_up, lines, beaten, earned):
    people = [register("a"), register("b")]
    room = start_match(people, XI_HANDS, cap=None, max_deals=1, xi_accumulates=adds_up)
    play(room, *XI_MOVES)
    play_out(room)
    match = StoredMatch.objects.get()
    sheet = client_of(people[0]).get(match.get_absolute_url(), **ENGLISH).text.partition('id="deal-1"')[2]
    assert (sheet.count("added-bonus"), sheet.count("would have earned")) == (lines, beaten)
    assert Result.objects.get(index=0).bonus_shapes == {"xi": earned}
    assert record_of(match)["rules"]["xi_accumulates"] is adds_up
