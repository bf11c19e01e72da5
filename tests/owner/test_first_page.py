import html
import re
from datetime import timedelta
from importlib.metadata import version

import pytest
from django.contrib import admin
from django.urls import reverse
from django.utils import timezone

from accounts.guests import create_guest
from accounts.models import User
from dtz_site import Trouble, notebook
from dtz_site.admin_site.site import _OWNERS_PAGES
from dtz_site.backup import local, outside, schedule
from dtz_site.common.limits import Limit
from dtz_site.notebook import Setting
from games import tasks
from games.models import Message, Pulse
from games.table.clock import jobs
from tests.support.phones import Phone
from tests.support.scenes import ask, client_of, club_match, found_club, later, start_match

GB = 1024**3
PASSWORD = {"password": "the owner's own"}
# Names of products and formats, and what is typed.
NO_WORDS = {
    "API",
    "ICP",
    "pushplus",
    "LDAP",
    "dtz",
    "admin",
    "Redis",
    "AccessKey",
    "Secret",
    "SecretId",
    "SecretKey",
    "OSS",
    "COS",
    "SMTP",
    "Server",
}


def words_of(page):
    page = re.sub(r"<(script|svg|style|head)\b.*?</\1>", " ", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<.*?>", " ", page, flags=re.DOTALL)).split())


def english_in(page):
    prose = re.sub(r"<code>.*?</code>", " ", page, flags=re.DOTALL)
    return (
        set(re.findall(r"(?<![\w./-])[A-Za-z]{3,}(?![A-Za-z0-9./_-])", words_of(prose), re.ASCII)) - NO_WORDS
    )


def health(owner, language="en"):
    page = owner.get("/admin/", headers={"Accept-Language": language}).text
    return page.split('data-testid="site-health">')[1].split("</section>")[0]


def test_a_sound_site_says_so_with_its_facts_and_its_risks(owner, people):
    start_match(people[:2])
    start_match(people[2:4])
    local.back_up_now()
    facts = (f"dtz {version('dtz')}", "Live tables 2", "20.0 GB free of 40.0 GB", "made 0 minutes ago")
    risks = ("The site is well, but at risk", "all is lost for good", "Nobody is told")
    page = words_of(health(owner))
    assert [fact for fact in (*facts, *risks) if fact not in page] == []


def test_a_filling_disk_and_a_dead_worker_need_attention(owner, server):
    server.free = 3 * GB
    assert re.search("needs your attention.*The disk is filling up", words_of(health(owner)))
    server.free = 20 * GB
    Pulse.objects.all().delete()
    assert re.search("needs your attention.*have stopped. Restart the server", words_of(health(owner)))


def test_every_line_is_plain_chinese_when_all_goes_wrong(owner, server, people):
    ask(start_match(people[:2]), people[0], "say", text="骂人的话")
    Message.objects.update(reported=True)
    Pulse.objects.all().delete()
    server.free = 1
    with pytest.raises(Trouble):
        local.back_up_now()
    page = health(owner, "zh")
    assert all(each in page for each in ("有 1 条举报", "上一次备份失败了", "硬盘满了", "请到管理后台"))
    assert (english_in(page), "DTZ_" in re.sub("<code>.*?</code>", "", page)) == (set(), False)


@pytest.mark.parametrize("queue", jobs.QUEUES)
def test_a_queue_that_runs_no_job_is_named_until_it_runs_its_probe(owner, queue):
    Pulse.objects.filter(role=queue).update(at=timezone.now() - timedelta(hours=1))
    assert f"jobs are not getting done: {queue} " in words_of(health(owner))
    (probe,) = (job for job in jobs.due_jobs(timezone.now()) if job.task == "probe")
    assert probe.queue == queue
    tasks.probe(*probe.arguments)
    assert "The site is well" in health(owner)


def test_with_no_heartbeat_no_turn_runs_out_so_the_site_is_not_well(server, client):
    assert client.get("/healthz").status_code == 200
    Pulse.objects.filter(role=Pulse.WEB).delete()
    assert client.get("/healthz").json()["down"] == ["web"]


def test_no_admin_page_has_english_for_a_chinese_reader(owner, people):
    club_match(found_club(*people[:2]), people[:2])
    for user in people:
        User.objects.filter(pk=user.pk).update(username=user.nickname)
    owner.post("/admin/storage/", PASSWORD)
    pages = [
        "/admin/",
        "/admin/storage/",
        "/admin/alerts/",
        "/admin/auth/group/add/",
        "/admin/accounts/user/add/",
    ]
    pages += [f"/admin/accounts/user/{people[0].pk}/{each}/" for each in ("delete", "password", "history")]
    for model in admin.site._registry:
        address = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        pages += [address, *(f"{address}{row.pk}/change/" for row in model.objects.all()[:2])]
    read = {page: owner.get(page, headers={"Accept-Language": "zh"}, follow=True).text for page in pages}
    assert {word: page for page, text in read.items() for word in english_in(text)} == {}


def test_the_owners_pages_are_for_superusers_alone(server, client):
    backup = local.back_up_now()
    staff = client_of(User.objects.create(username="helper", is_staff=True))
    assert "back-up-now" not in staff.get("/admin/").text
    for route in _OWNERS_PAGES:
        address = f"/admin/{route.replace('<str:name>', backup.name)}"
        assert (staff.get(address).status_code, staff.post(address, PASSWORD).status_code) == (403, 403)
        assert client.get(address).url.startswith("/admin/login/")


def test_each_download_needs_the_password_again(owner, monkeypatch):
    one, other = local.back_up_now(), local.nightly_path(timezone.localdate())
    local.add(other)
    address = reverse("admin:download", args=[one.name])
    assert address in owner.get("/admin/").text
    assert "not your password" in owner.post(address, {"password": "a guess"}).text
    assert not owner.get(address).streaming
    assert owner.post(address, PASSWORD, follow=True).getvalue() == one.read_bytes()
    assert not owner.get(reverse("admin:download", args=[other.name])).streaming
    with later(180):
        assert not owner.get(address).streaming
    for name in ("..", "secret_key", "gone.dtz"):
        assert owner.post(f"/admin/backups/{name}", PASSWORD).url == "/admin/"
    monkeypatch.setattr(Limit, "allows", lambda *_: False)
    assert "Too many tries" in owner.post(address, PASSWORD).text


@pytest.mark.parametrize("wish", ["to take a backup", "to stop the copies"])
def test_a_password_that_the_owner_gave_does_not_serve_whoever_borrows_the_phone(owner, tmp_path, wish):
    relative = User.objects.get(is_superuser=True)
    phone = Phone.of(relative)
    notebook.store({Setting.BACKUP_TO: str(tmp_path / "usb")})
    download = reverse("admin:download", args=[local.back_up_now().name])
    address = download if wish == "to take a backup" else "/admin/storage/stop/"

    def is_granted():
        return phone.post(address).streaming or not Setting.BACKUP_TO.get()

    phone.post(address, PASSWORD)
    phone.lend()
    phone.join(found_club(create_guest("二姨")), "表妹")
    assert phone.get("/admin/").url.startswith("/admin/login/")
    # One tap makes her the owner again.
    phone.hand_back()
    assert (phone.user, is_granted()) == (relative, False)
    phone.post(address, PASSWORD)
    assert is_granted()


def test_a_tap_that_made_no_backup_never_says_that_it_did(owner, monkeypatch):
    outside.SENDING.failed(Trouble("An earlier copy failed."))
    monkeypatch.setattr(schedule, "_back_up", lambda: False)
    assert "No new backup was made" in owner.post("/admin/backups/now/", follow=True).text


def test_a_damaged_backup_can_be_deleted_from_a_phone(owner):
    local.back_up_now().with_suffix(".damaged").touch()
    assert "The disk may be failing" in health(owner)
    owner.post("/admin/backups/damaged/")
    assert ("The site is well" in health(owner), len(local.newest_first())) == (True, 1)


def test_a_storage_is_saved_only_once_the_phrase_is_typed_back(owner, server, tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "back_up_now", lambda: outside.send(local.back_up_now()))
    form = {"address": str(tmp_path / "usb")}
    assert "Give your password again" in owner.post("/admin/storage/", form).text
    owner.post("/admin/storage/", PASSWORD)
    for address, cause in (("a note", "not a storage address"), (server.folder / "x", "own data folder")):
        assert cause in owner.post("/admin/storage/", {"address": address}).text

    def phrase_shown():
        return owner.post("/admin/storage/", form, follow=True).context["phrase"].replace("-", "")

    phrase = phrase_shown()
    assert phrase_shown() == phrase
    assert "not the phrase" in owner.post("/admin/storage/confirm/", {"phrase": phrase[::-1]}).text
    assert Setting.BACKUP_TO.get() == ""
    owner.post("/admin/storage/confirm/", {"phrase": phrase})
    (copy,) = (tmp_path / "usb").iterdir()
    assert outside.opened(copy.read_bytes(), phrase)[0] == local.newest().read_bytes()
    assert owner.get("/admin/storage/phrase/").url == "/admin/storage/"
    assert owner.post("/admin/storage/", form).url == "/admin/storage/confirm/"
    assert "hush" not in owner.post("/admin/storage/", {"address": "http://me:hush@host/x?a=1"}).text
    too_long = {"address": "http://me:hush@host/x", "account": "x" * 200}
    assert "hush" not in owner.post("/admin/storage/", too_long).text
    copy.unlink()
    assert "lacks the newest backup" in owner.post("/admin/storage/try/", follow=True).text
    assert len(list((tmp_path / "usb").iterdir())) == 1
    assert "on the site's own disk" in words_of(health(owner))
    assert [
        path.name
        for path in notebook.folder().iterdir()
        if path.stat().st_size and path.stat().st_mode & 0o077
    ] == []


def test_an_alert_address_is_kept_once_it_has_taken_a_message_and_is_not_shown_again(owner, listener):
    assert "not one alert address" in owner.post("/admin/alerts/", {"url": "nonsense://x"}).text
    listener.status = 500
    assert "did not take the message" in owner.post("/admin/alerts/", {"url": listener.url}).text
    assert "did not take the ping" in owner.post("/admin/alerts/", {"monitor": listener.ping_url}).text
    assert (Setting.ALERT_URLS.get(), Setting.MONITOR_URL.get()) == ("", "")
    listener.status = 200
    for form in ({"url": listener.url}, {"url": listener.url}, {"monitor": listener.ping_url}):
        page = owner.post("/admin/alerts/", form, follow=True)
    (channel,) = page.context["channels"]
    assert (channel.url, Setting.MONITOR_URL.get(), "t0ken" in page.text) == (
        listener.url,
        listener.ping_url,
        False,
    )
    owner.post("/admin/alerts/try/")
    assert ["a test message" in alert for alert in listener.alerts] == [True] * 3
    owner.post("/admin/alerts/remove/", {"channel": channel.key})
    assert "Nobody is told" in health(owner)
