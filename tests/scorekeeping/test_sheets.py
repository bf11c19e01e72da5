import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.guests import create_guest
from games import bots, chance, engine
from games.clubs import membership, standings
from games.clubs.periods import Period
from games.engine.cards import RANK_NAMES
from games.engine.scoring import paid_moves
from games.models import Career, Match, Member, Rating, Room
from games.scorekeeping import keeping
from tests.support.api import Program, error_of
from tests.support.phones import PASSWORD, Phone
from tests.support.scenes import client_of, found_club, later, register
from tests.support.sheets import Keeper, keep_score

FOUR = ["二姨", "老周", "小林", "大伯"]


def totals(keeper):
    return [result.total for result in keeper.match.results.all()]


def nets(club):
    return {
        str(row.standing.member): row.standing.net
        for row in standings.standings(club, Period.of("all", None))
    }


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "three_decks", "players": 3, "cap": 300, "end_reward": 100},
        {"mode": "four_decks", "players": 4, "cap": 400, "xi_accumulates": True, "place_unit": 60},
        {"mode": "happy_xi", "players": 2, "max_deals": 3, "tongzi_bonus": True, "tongzi_from": "5"},
    ],
)
def test_a_match_that_was_played_here_comes_out_the_same_from_its_sheet(people, options):
    rules, dice = engine.Rules(**options), chance.dice()
    game, keeper = engine.Match.new(rules), keep_score(people[0], FOUR[: rules.players], **options)
    while game.status == "in_progress":
        game = game.deal(rules.cut(dice.sample(rules.deck, len(rules.deck))))
        assert keeper.page().context["dealer"] in ((), FOUR[game.to_move])
        while game.to_move is not None:
            game = game.play(game.to_move, bots.choose("beginner", game.view(game.to_move), dice))
        score, tricks = game.deal_scores[-1], game.sheet().tricks
        earned = [
            f"{trick.winner}:{play.shape}:{RANK_NAMES[play.rank]}"
            for trick in tricks
            for _seat, play in paid_moves(rules, trick)
        ]
        assert (
            keeper.deal(" ".join(map(str, score.finish_order)), *score.card_points, bonuses=" ".join(earned))
            == ""
        )
    assert keeping.game_of(keeper.match.score_sheet).report() == game.report()
    assert totals(keeper)[: rules.sides] == game.report()["total"]
    assert "pad" not in keeper.page().context


@pytest.mark.parametrize(
    ("order", "points", "bonuses", "words"),
    [
        ("0", (100, 100), "", "in the order"),
        ("0 2 1", (100, 100), "", "in the order"),
        ("0 2", (100, ""), "", "even if they are 0"),
        ("0 2", (103, 100), "", "in fives"),
        ("0 2", (-5, 100), "", "whole number"),
        ("0 2", (305, 100), "", "holds only 400"),
        ("0 2", (100, 100), "0:tongzi:K", "earns no bonus"),
        ("0 2", (100, 100), "0:xi:BJ 1:xi:BJ", "too few cards of Big joker"),
        ("0 2", (100, 100), "0:xi:5 " * 5, "too few cards of 5"),
    ],
)
def test_what_the_deck_cannot_hold_is_questioned(people, order, points, bonuses, words):
    keeper = keep_score(people[0], FOUR)
    assert words in keeper.deal(order, *points, bonuses=bonuses)
    assert keeper.deal("0 1 3", "３００", " 100", bonuses="0:xi:5 " * 4) == ""
    assert len(keeper.match.score_sheet.deals) == 1


def test_a_second_tap_adds_nothing_and_an_old_page_overwrites_nothing(people):
    keeper = keep_score(people[0], FOUR[:2])
    assert keep_score(people[0], FOUR[:2]).link == keeper.link
    old = keeper.page().context["pad"]
    assert [keeper.deal("0", 50, 20, pad=old) for _tap in range(2)] == ["", ""]
    assert "not saved" in keeper.deal("1", 5, 20, pad=old)
    assert [deal["card_points"] for deal in keeper.match.score_sheet.deals] == [[50, 20]]


def test_a_correction_can_end_the_match_sooner_or_open_it_again(people):
    club = found_club(*people, max_deals=None, cap=200)
    keeper = keep_score(people[1], FOUR[:2], club)
    keeper.deal("0", 40, 100)
    keeper.deal("0", 40, 0, bonuses="1:xi:K")
    assert (totals(keeper), nets(club)) == ([200, 80], {"二姨": 60, "老周": -60})
    keeper.deal("1", 0, 140, number=1)
    assert (totals(keeper), nets(club)) == ([-60, 200], {"老周": 130, "二姨": -130})
    assert "this deal does not count" in keeper.page().text
    assert standings.standings(club, Period.of("all", None))[0].standing.biggest_xi is None
    keeper.deal("1", 0, 100, number=1)
    assert (keeper.match.ending, totals(keeper), nets(club)) == ("", [], {})
    keeper.press("end")
    assert (totals(keeper), nets(club)) == ([40, 200], {"老周": 80, "二姨": -80})
    assert not keeper.match.results.filter(won=True).exists()
    keeper.press("carry_on")
    keeper.press("remove", deal=2, replaces=keeper.page(deal=2).context["pad"]["replaces"])
    assert keeper.page().context["pad"]["number"] == 2
    assert client_of(people[2]).get(club.get_absolute_url()).text.count("老周 changed the score sheet") == 3
    assert str(keeper.match.rulings.first()).endswith("which had ended at 200 : 80.")
    with later(3 * 24 * 3600):
        assert "real-table" in client_of(people[0]).get(club.get_absolute_url()).text


def test_it_is_filed_marked_and_never_rated(people):
    club = found_club(*people, players=4, rated=True)
    keeper, watcher = keep_score(people[4], ["二姨", "老周", "邻居", "大伯"], club), client_of(people[2])
    assert keeper.link in watcher.get(club.get_absolute_url()).text
    assert keeper.link in keeper.client.get("/").text
    seen = {"seen": watcher.get(keeper.link).context["version"]}
    assert watcher.get(keeper.link, seen, headers={"HX-Request": "true"}).status_code == 204
    keeper.deal("0 2", 250, 150, bonuses="0:xi:A")
    assert "Victory for" in watcher.get(keeper.link, seen, headers={"HX-Request": "true"}).text
    assert nets(club) == {"二姨": 260, "老周": -260, "大伯": -260}
    assert (Rating.objects.count(), Career.objects.count(), keeper.match.rated) == (0, 0, False)
    for person in (people[0], people[4]):
        client = client_of(person)
        for page in ("/history/", f"{club.get_absolute_url()}matches/"):
            assert all(words in client.get(page).text for words in (keeper.link, "Real cards"))
        (row,) = csv.DictReader(io.StringIO(client.get("/history/export.csv").content.decode("utf-8-sig")))
        assert row["Notes"] == "Real cards"
        assert '"dtz-score/1"' in client.get("/accounts/export/").getvalue().decode()
    assert "Real cards" in watcher.get(f"{keeper.link}picture/").context["picture"]["line"]
    assert watcher.get(f"/matches/{keeper.match.key}/replay/")["Location"] == keeper.link
    file = SimpleUploadedFile(
        "r.json", watcher.get(f"/matches/{keeper.match.key}/record.json", follow=True).content
    )
    assert json.loads(file.file.getvalue())["deals"][0]["bonuses"] == [
        {"seat": 0, "shape": "xi", "rank": "A"}
    ]
    assert "no cards to replay" in watcher.post("/history/upload/", {"record": file}).text
    program = Program(people[0]).client
    assert program.get("/api/v1/me/matches").json()["matches"][0]["offline"]
    assert error_of(program.get(f"/api/v1/matches/{keeper.match.key}/record")) == (404, "not_found")
    assert program.get("/api/v1/me/records").getvalue() == b""


def test_only_the_keeper_and_stewards_write_and_only_members_watch(people):
    club = found_club(*people[:4])
    keeper = keep_score(people[1], ["小林", "大伯"], club)
    pad, (steward, player, outsider) = (
        keeper.page().context["pad"],
        (Keeper(client_of(people[at]), keeper.link) for at in (0, 2, 4)),
    )
    assert (outsider.page().status_code, "pad" in player.page().context) == (403, False)
    assert outsider.client.get(f"/score/new/?club={club.pk}").status_code == 403
    assert "小林" not in outsider.client.get("/score/new/", {"like": keeper.match.key}).text
    assert "Only whoever keeps" in player.deal("0", 5, 5, pad=pad)
    membership.leave(club.members.get(user=people[1]), Member.Status.REMOVED)
    assert "Only whoever keeps" in keeper.deal("0", 5, 5, pad=pad)
    assert club.key not in keeper.page().text
    assert steward.deal("0", 5, 5) == ""


@pytest.mark.parametrize(
    ("seats", "words"),
    [
        (["甲", ""], "Who sits here?"),
        (["Bob", "bob"], "already has a seat"),
        (["甲", "乙", "丙"], "are for 2 players"),
    ],
)
def test_each_seat_needs_a_name_of_its_own(people, seats, words):
    fields = {"mode": "four_decks", "players": 2, **{f"seat{at}": name for at, name in enumerate(seats, 1)}}
    assert words in client_of(people[0]).post("/score/new/", fields).text


def test_a_newcomer_keeps_score_with_no_club_and_can_throw_an_empty_sheet_away(database):
    keeper = keep_score(None, ["阿芳", "邻居"], nickname="阿芳", max_deals=1)
    assert Match.objects.in_play().count() == 0
    assert client_of(None).get(keeper.link).status_code == 200
    keeper.press("throw_away")
    assert (keeper.page().status_code, Room.objects.count()) == (404, 0)


def test_a_sheet_goes_on_through_a_merge_and_a_deletion(people):
    guest = create_guest("阿芳")
    club = found_club(people[0], people[1], guest)
    keeper = keep_score(guest, ["阿芳", "老周"], club)
    phone, people[2] = Phone.of(guest), register("小林", PASSWORD)
    phone.log_in(people[2])
    phone.merge(guest)
    people[1].delete()
    keeper.client = client_of(people[2])
    assert keeper.deal("0", 100, 50) == ""
    assert (keeper.match.results.first().user, totals(keeper)) == (people[2], [160, -10])
