import pytest

from accounts.guests import create_guest
from games.clubs import membership, standings
from games.clubs.periods import Period
from games.models import ClubPairing, ClubStanding, Ruling
from tests.support.phones import Phone
from tests.support.scenes import client_of, club_match, found_club, quick_match

XI_WINS = ["7S 7S 7S 7S", "6S 6S"]


def nets(club):
    return {
        str(row.standing.member): row.standing.net
        for row in standings.standings(club, Period.of("all", None))
    }


def rule(user, club, match, intent, seen=None, reason="手机借给别人了", **fields):
    fields |= {"intent": intent, "reason": reason, "seen": match.rulings.count() if seen is None else seen}
    return client_of(user).post(f"{club.get_absolute_url()}matches/{match.key}/", fields)


def test_a_void_leaves_nothing_behind_is_seen_by_all_and_can_be_undone(people):
    club = found_club(*people)
    match = club_match(club, people[:2], XI_WINS)
    assert rule(people[1], club, match, "void").status_code == 403
    assert "required" in rule(people[0], club, match, "void", reason=" ").text
    rule(people[0], club, match, "void", reason="<b>打错了")
    assert (ClubStanding.objects.count(), ClubPairing.objects.count()) == (0, 0)
    link, member = club.get_absolute_url(), client_of(people[3])
    for page in (link, f"{link}matches/", match.get_absolute_url()):
        assert all(
            words in member.get(page).text for words in ("二姨 voided this match", "&lt;b&gt;打错了")
        ), page
    assert "Voided" in member.get(f"{match.get_absolute_url()}picture/").context["picture"]["line"]
    rule(people[0], club, match, "restore")
    assert nets(club) == {"二姨": 110, "老周": -110}
    assert ClubStanding.objects.exclude(biggest_xi=None).count() == 5


@pytest.mark.parametrize("intent", ["void", "give"])
def test_a_second_tap_or_an_old_page_does_nothing_more(people, intent):
    club = found_club(*people)
    match, swap = (
        club_match(club, people[:2], XI_WINS),
        {"seat": 0, "member": club.members.get(user=people[1]).pk},
    )
    rule(people[0], club, match, intent, seen=0, **swap)
    after, count = nets(club), Ruling.objects.count()
    assert "nothing more was done" in rule(people[0], club, match, intent, seen=0, **swap).text
    assert (nets(club), Ruling.objects.count()) == (after, count)


def test_a_seat_goes_to_who_really_played_or_is_exchanged(people):
    club = found_club(*people)
    match, ids = club_match(club, people[:2], XI_WINS), dict(club.members.values_list("name", "pk"))
    rule(people[0], club, match, "give", seat=0, member=ids["小林"])
    assert nets(club) == {"小林": 110, "老周": -110}
    assert standings.standings(club, Period.of("all", None))[0].standing.biggest_xi.match == match
    rule(people[0], club, match, "give", seat=0, member=ids["老周"])
    assert nets(club) == {"老周": 110, "小林": -110}
    assert "already so" in rule(people[0], club, match, "give", seat=0, member=ids["老周"]).text
    rule(people[0], club, match, "give", seat=1, member=0)
    assert nets(club) == {"老周": 110}
    assert [result.user for result in match.results.all()] == people[:2]


def test_a_steward_reaches_no_other_match_and_a_leaver_is_given_no_link(people):
    club, other = found_club(*people[:2]), found_club(*people[2:], name="别家")
    match = club_match(club, people[:2], XI_WINS)
    assert rule(people[2], other, match, "void").status_code == 404
    assert rule(people[0], club, quick_match(people[:2]), "void").status_code == 404
    assert rule(people[0], club, match, "give", seat=0, member=other.members.first().pk).status_code == 200
    membership.leave(club.members.get(user=people[1]))
    assert club.key not in client_of(people[1]).get(match.get_absolute_url()).text
    assert not Ruling.objects.exists()


def test_two_who_are_credited_in_one_match_are_not_one_person(people):
    guest = create_guest("阿芳")
    club = found_club(*people[:2], guest)
    match = club_match(club, people[:2], XI_WINS)
    rule(people[0], club, match, "give", seat=1, member=club.members.get(user=guest).pk)
    phone, hers = Phone.of(people[0]), Phone.of(guest)
    claim = phone.claim(club, guest)
    phone.confirm(claim)
    hers.answer(claim, is_me=True)
    phone.carry_on(club)
    phone.merge(guest)
    assert nets(club) == {"二姨": 110, "阿芳": -110}
