"""约局: proposing a time, saying yes, the calendar's file, and the call when it comes."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest

from accounts.guests import create_guest, merge
from games.clubs import appointments, membership, ringing
from games.models import Appointment, Member, Promise
from tests.support.scenes import client_of, found_club, later, real_now, register, table_of

NEW_YORK, DAY = ZoneInfo("America/New_York"), 24 * 3600


@pytest.fixture
def club(people):
    return found_club(*people, players=4, name="周家, 老;小")


def phone(person, zone="Asia/Shanghai"):
    client = client_of(person)
    client.cookies["zone"] = zone
    return client


def propose(club, person, days=2, zone="Asia/Shanghai", **fields):
    day = real_now().astimezone(ZoneInfo(zone)).date() + timedelta(days=days)
    return phone(person, zone).post(f"/c/{club.key}/times/new/", {"day": day, "time": "20:00", **fields})


def say(club, person, button="coming", at=None):
    (meeting,) = appointments.upcoming(club)
    address = f"/c/{club.key}/times/{meeting.appointment.pk}/answer/"
    return phone(person).post(address, {button: int((at or meeting.starts_at).timestamp())}, follow=True)


def coming(club):
    return [[member.name for member in meeting.coming] for meeting in appointments.upcoming(club)]


def at_the_time(seconds=1):
    return later((Appointment.objects.get().first_at - real_now()).total_seconds() + seconds)


def called(people):
    rings = ringing.rings_for([each.pk for each in people])
    return {person.name: rings[person.pk].caller for person in people if person.pk in rings}


def test_each_sees_who_is_coming_and_the_time_by_their_own_clock(club, people):
    for _tap in range(2):
        propose(club, people[1], zone="America/New_York")
        say(club, people[2])
    say(club, people[3])
    say(club, people[3], "not_coming")
    assert coming(club) == [["老周", "小林"]]
    at = Appointment.objects.get().first_at
    assert at.astimezone(NEW_YORK).hour == 20
    assert (
        at.astimezone(ZoneInfo("Asia/Tokyo")).strftime("%m-%d %H:%M<")
        in phone(people[0], "Asia/Tokyo").get(club.get_absolute_url()).text
    )


@pytest.mark.parametrize(
    ("fields", "words"),
    [({"days": -1}, "has passed"), ({"days": 400}, "within a year"), ({"time": "25:00"}, "valid time")],
)
def test_a_wrong_time_is_refused(club, people, fields, words):
    assert words in propose(club, people[0], **fields).text
    assert not Appointment.objects.exists()


def test_the_form_starts_at_tonight_in_chinese_too(club, people):
    page = phone(people[0]).get(f"/c/{club.key}/times/new/", headers={"Accept-Language": "zh-hans"})
    assert f'value="{real_now().astimezone(ZoneInfo("Asia/Shanghai")):%Y-%m-%d}"' in page.text


def test_the_limit(club, people):
    answers = [propose(club, people[0], days=days) for days in range(1, 12)]
    assert ("up to 10 times" in answers[-1].text, Appointment.objects.count()) == (True, 10)


def test_those_who_said_yes_are_called_and_the_first_to_sit_calls_the_rest(club, people):
    propose(club, people[0])
    for person in people[1:4]:
        say(club, person)
    with at_the_time(-1):
        assert called(people) == {}
    with at_the_time():
        assert called(people) == {"二姨": "", "老周": "", "小林": "", "大伯": ""}
        for person, said in ((people[2], "later"), (people[3], "not_today")):
            phone(person).post("/news/call/", {"club": club.key, "said": said})
        for person, left in ((people[1], {"二姨": "老周"}), (people[0], {})):
            phone(person).post(ringing.rings_for([person.pk])[person.pk].address)
            assert called(people) == left
        assert [seat.name for seat in table_of(club.rooms.get()).seats] == ["老周", "二姨"]
        assert coming(club) == [["二姨", "老周", "小林"]]
    with at_the_time(602):
        assert called(people) == {"小林": ""}


def test_a_weekly_one_keeps_its_hour_when_the_clocks_change():
    first = datetime(2027, 3, 6, 20, tzinfo=NEW_YORK).astimezone(UTC)
    weekly, moment = Appointment(first_at=first, weekly=True, time_zone="America/New_York"), first
    for week in range(1, 60):
        moment = weekly.first_after(moment)
        assert moment.astimezone(NEW_YORK).replace(tzinfo=None) - first.astimezone(NEW_YORK).replace(
            tzinfo=None
        ) == timedelta(weeks=week)


def test_a_yes_is_for_one_week_and_an_old_page_promises_no_other(club, people):
    propose(club, people[0], weekly="on")
    first = Appointment.objects.get().first_at
    with at_the_time(2 * DAY):
        assert "has passed" in say(club, people[1], at=first).text
        assert coming(club) == [[]]
        say(club, people[1])
        appointments.delete_past()
        assert Promise.objects.get().user == people[1]
    with at_the_time(7 * DAY + 3601):
        assert coming(club) == [["老周"]]


def test_the_calendars_file(club, people):
    propose(club, people[0], zone="America/New_York", weekly="on")
    made = Appointment.objects.get()
    address = f"/c/{club.key}/times/{made.pk}/dtz.ics"
    response = phone(people[1]).get(address)
    calendar = icalendar.Calendar.from_ical(response.content)
    (event,), (alarm,) = calendar.walk("VEVENT"), calendar.walk("VALARM")
    assert response["Content-Type"].startswith("text/calendar")
    assert (event.start, event["rrule"]["freq"], alarm.TRIGGER) == (
        made.first_at,
        ["WEEKLY"],
        timedelta(minutes=-10),
    )
    assert (event["summary"], calendar.get_missing_tzids()) == ("打筒子 with 周家, 老;小", set())
    assert "download-help" in phone(people[1]).get(address, headers={"User-Agent": "MicroMessenger"}).text


def test_only_its_proposer_or_a_steward_calls_it_off(club, people):
    propose(club, people[1])
    assert "Only whoever proposed" in say(club, people[2], "call_off").text
    say(club, people[0], "call_off")
    assert coming(club) == []


def test_a_removal_and_a_merge_follow_through(club, people):
    guest, account = create_guest("外公"), register("外公的账号")
    membership.join(club.pk, guest)
    propose(club, guest)
    say(club, people[1])
    membership.leave(club.members.get(user=people[1]), Member.Status.REMOVED)
    merge(guest, account)
    with at_the_time():
        assert (len(coming(club)[0]), list(called([*people, account]))) == (1, ["外公的账号"])
