import pytest
from django.contrib import admin as django_admin

from accounts.models import User
from games.models import Competition, Match, Message
from games.models.options import STANDARD
from games.refusals import Code
from tests.support.scenes import ask, client_of, quick_match, start_match, table_of, waiting_room


@pytest.fixture
def admin(database):
    return client_of(User.objects.create_superuser("admin"))


def act(admin, page, action, row):
    return admin.post(f"/admin/{page}/", {"action": action, "_selected_action": row.pk})


def test_every_list_searches_and_no_page_shows_a_live_hand(admin, people):
    quick_match(people[:2])
    ask(start_match(people[:2], ["KH KH KH 9C", "QD QD 7S"]), people[0], "say", text="你好")
    Message.objects.update(reported=True)
    Competition.objects.create(name="杯", options=STANDARD, rounds=1, deals=[["KH KH KH 9C"]])
    for model in django_admin.site._registry:
        address = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        pages = [address, f"{address}?q=二姨", *(f"{address}{row.pk}/change/" for row in model.objects.all())]
        for response in (admin.get(page, follow=True) for page in pages):
            assert response.status_code == 200
            assert b"KH KH" not in response.content
            assert b"QD QD" not in response.content
    assert admin.get("/admin/games/match/?q=老周&ending__exact=").context["cl"].result_count == 1


def test_play_cannot_be_edited_or_deleted(admin, people):
    match = quick_match(people[:2])
    for address in (
        f"match/{match.pk}/change",
        f"match/{match.pk}/delete",
        f"room/{match.room_id}/change",
        "match/add",
    ):
        assert (
            admin.post(f"/admin/games/{address}/", {"status": "dissolved", "post": "yes"}).status_code == 403
        )


def test_dissolving_a_live_table(admin, people):
    room = start_match(people[:2])
    act(admin, "games/room", "dissolve", room)
    assert Match.objects.get().status == table_of(room).game.status == "dissolved"


def test_reading_reported_chat_and_muting(admin, people):
    room = start_match(people[:2])
    ask(room, people[0], "say", text="私房话")
    ask(room, people[0], "say", text="骂人的话")
    message = Message.objects.latest("id")
    ask(room, people[1], "report", message=message.pk)
    page = admin.get("/admin/games/message/").content.decode()
    assert ("骂人的话" in page, "私房话" in page) == (True, False)
    act(admin, "games/message", "mute", message)
    assert ask(room, people[0], "say", text="还有")["code"] == Code.MUTED


def test_banning_and_deleting_a_user(admin, people):
    room, banned = start_match(people[:3]), client_of(people[0])
    ask(room, people[1], "say", text="你好")
    act(admin, "accounts/user", "ban", people[0])
    assert b"data-card" not in banned.get(room.get_absolute_url()).content
    admin.post(f"/admin/accounts/user/{people[1].pk}/delete/", {"post": "yes"})
    assert [seat.user_id for seat in table_of(room).holders] == [people[2].pk]
    assert table_of(room).seat_at(1).bot


def test_the_name_notice_and_footer_are_text_on_every_page(admin, client):
    admin.post(
        admin.get("/admin/accounts/sitesettings/").url,
        {"name": "周家<b>", "notice": "今晚维护", "footer": "湘ICP备0号"},
    )
    page = client.get("/rules/").content.decode()
    assert all(text in page for text in ("周家&lt;b&gt;", "今晚维护", "湘ICP备0号"))


def test_muting_closes_the_report_and_shows_in_the_list_of_users(admin, people):
    ask(start_match(people[:2]), people[0], "say", text="骂人的话")
    Message.objects.update(reported=True)
    assert "Reported messages that wait: 1" in admin.get("/admin/").text
    act(admin, "games/message", "mute", Message.objects.get())
    assert "No report is waiting" in admin.get("/admin/").text
    assert admin.get("/admin/accounts/user/").text.count('field-standing">muted') == 1


def test_only_a_waiting_room_is_closed(admin, people):
    waiting, playing = waiting_room(people[:1]), start_match(people[1:3])
    for room in (waiting, playing):
        act(admin, "games/room", "close", room)
    assert [table_of(room).room.status for room in (waiting, playing)] == ["closed", "playing"]
    assert not waiting.seats.exists()
