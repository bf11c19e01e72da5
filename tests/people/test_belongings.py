import json
from unittest import mock

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.db import connection, models
from django.test.utils import CaptureQueriesContext, isolate_apps
from django.utils import timezone

from accounts import belongings, tokens
from accounts.guests import create_guest, merge
from accounts.models import User
from games.clubs import appointments
from games.media import photos, recordings
from games.models import Message, Preferences, Review, Upload
from tests.support import cups
from tests.support.phones import PASSWORD, Phone, as_admin
from tests.support.scenes import ask, club_match, found_club, quick_match, register, start_match, table_of
from tests.support.sheets import keep_score


def unlisted(all_models):
    listed = {column.field for each in belongings.everything() for column in each.columns}
    return [
        f"{model._meta.label}.{field.name}"
        for model in all_models
        for field in model._meta.concrete_fields
        if field not in listed
        and (field.related_model is User or (field.name == "username" and model is not User))
    ]


def test_every_column_that_refers_to_a_person_is_on_the_list():
    # These two stay empty with our settings.
    unused = ["axes.AccessFailureLog.username", "axes.AccessLog.username"]
    assert sorted(unlisted(apps.get_models(include_auto_created=True))) == unused


@isolate_apps("games")
def test_a_new_model_is_noticed():
    class Trophy(models.Model):
        winner = models.ForeignKey(User, models.CASCADE, related_name="+")

        class Meta:
            app_label = "games"

        def __str__(self):
            return "trophy"

    assert unlisted([Trophy]) == ["games.Trophy.winner"]


def counts(user):
    fields = [column.field for each in belongings.everything() for column in each.columns]
    return {
        str(field): field.model.objects.filter(**{field.name: user}).count()
        for field in fields
        if field.is_relation
    }


@pytest.fixture
def busy(people):
    """A guest with something of each kind."""
    guest = create_guest("独一无二")
    club, phone = found_club(guest, people[0], create_guest("奶奶")), Phone.of(guest)
    phone.confirm(Phone().claim(club, club.members.last().user))
    match = club_match(club, [guest, people[0]])
    keeper = keep_score(guest, ["独一无二", "邻居"], club)
    keeper.deal("0", 50, 50)
    keeper.deal("0", 55, 50, number=1)
    appointments.propose(club.members.get(user=guest), club.rule_sets.get(), timezone.now(), False, "UTC")
    phone.get("/news/")
    photos.keep(guest.pk, b"jpeg")
    recordings.record(guest.pk, "pass", b"mp3")
    cups.organise(phone, [guest])
    room = start_match([guest, people[1]])
    ask(room, guest, "say", text="你好")
    ask(room, guest, "propose", kind="pause")
    phone.post(start_match(people[2:4]).get_absolute_url(), {"intent": "watch"})
    Preferences.objects.create(user=guest, large_text=True)
    Review.objects.create(match=match, user=guest, decisions=[], pending=False)
    Upload.objects.create(user=guest, record={"format": "x"})
    return guest


def test_a_merge_moves_every_row_but_the_guests_phones(busy):
    heir = register("老周")
    before = counts(busy)
    assert sum(map(bool, before.values())) >= 18
    merge(busy, heir)
    assert counts(heir) == {**before, "accounts.Login.user": 0, "games.Whereabouts.user": 0}


def download(phone):
    return json.loads(phone.get("/accounts/export/").getvalue())


def test_the_download_has_each_kind_and_no_live_hand(busy):
    data = download(Phone.of(busy))
    assert data.keys() == {"account", *(each.name for each in belongings.everything())}
    assert {name for name, found in data.items() if not found} == {
        "puzzles",
        "ratings",
        "bots",
        "tokens",
        "wrong_passwords",
        "admin_groups",
    }
    assert [len(record["deals"]) for record in data["matches"]] == [1, 1, 0]
    assert (data["account"]["nickname"], data["chat"][0]["text"]) == ("独一无二", "你好")


def test_the_download_is_made_as_it_is_read_and_stops_with_its_phone(people):
    for _match in range(25):
        quick_match([people[0], None]).room.seats.all().delete()
    phone = Phone.of(people[0])
    pieces = phone.get("/accounts/export/").streaming_content
    with CaptureQueriesContext(connection) as queries:
        next(pieces)
    assert sum('FROM "games_move"' in query["sql"] for query in queries) < 10
    Phone.of(people[0]).tap("/accounts/phones/", end_others="")
    with pytest.raises(PermissionDenied):
        next(pieces)


def test_downloads_are_limited(people):
    phone = Phone.of(people[0])
    with mock.patch("dtz_site.common.limits.time.time", return_value=1e9):
        assert [phone.get("/accounts/export/").status_code for _try in range(21)] == [200] * 20 + [429]


def tables_with(*words):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.django_table_names():
            cursor.execute(f"SELECT * FROM {table}")
            if any(word in str(row) for row in cursor.fetchall() for word in words):
                found.add(table)
    return found


@pytest.mark.parametrize("by", ["herself", "the admin"])
def test_a_deleted_name_stays_only_where_she_played(busy, by):
    phone = Phone.of(busy)
    phone.sign_up("duyiwuer")
    tokens.issue(tokens.create_bot(busy, "robo"), "robo", "play")
    Phone().log_in(phone.user, "wrong")
    if by == "herself":
        phone.tap("/accounts/delete/", password=PASSWORD)
    else:
        admin = Phone.of(User.objects.create_superuser("root"))
        admin.tap(f"/admin/accounts/user/{busy.pk}/delete/", post="yes")
    # A correction stays with its match, and with who made it.
    assert tables_with("独一无二", "duyiwuer", "robo") - {"games_ruling"} == {
        "games_vote",
        "games_player",
        "games_result",
        "games_seat",
        "games_member",
    }


def test_a_reported_line_outlives_its_sender_for_the_admin_alone(people):
    room = start_match(people[:2])
    for text in ("难听的话", "别的话"):
        ask(room, people[0], "say", text=text)
    ask(room, people[1], "report", message=Message.objects.earliest("pk").pk)
    people[0].delete()
    assert table_of(room).chat == ()
    line = Message.objects.get()
    assert "难听的话" in as_admin("mute", line).text
    as_admin("dismiss", line)
    assert not Message.objects.exists()
