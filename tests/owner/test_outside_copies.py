import gzip
import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pyrage
import pytest
from django.utils import translation

from dtz_site import Trouble, notebook
from dtz_site.backup import age, local, outside, phrases
from dtz_site.backup.outside import Copy
from dtz_site.backup.storage import Storage
from dtz_site.notebook import Setting
from tests.support import services
from tests.support.elsewhere import StorageServer
from tests.support.site import Site, run_dtz, site_environment, wait_until
from tests.support.visitor import Visitor

PHRASE = "一家人 永远打筒子"


@pytest.fixture(autouse=True)
def in_english():
    with translation.override("en"):
        yield


@pytest.mark.parametrize("size", [0, 1, 65535, 65536, 65537, 131072])
def test_another_implementation_of_age_opens_what_we_encrypt(size, monkeypatch):
    monkeypatch.setattr(age, "_WORK_FACTOR", 2)
    encrypted = age.encrypt(content := random.Random(size).randbytes(size), PHRASE)
    assert pyrage.passphrase.decrypt(encrypted, PHRASE) == content
    with pytest.raises(age.WrongPhrase):
        age.decrypt(encrypted, "another")
    with pytest.raises(age.Damaged):
        age.decrypt(encrypted[:-1], PHRASE)


@pytest.mark.parametrize("typed", ["123456789012345678901234", "１２３４ ５６７８，9012—3456 7890 1234。"])
def test_our_phrase_is_read_however_it_is_typed(typed):
    assert phrases.readings(typed)[0] == "1234-5678-9012-3456-7890-1234"


@pytest.mark.parametrize(
    ("address", "endpoint", "bucket", "root", "region"),
    [
        (
            "https://k:s@fam.oss-cn-hangzhou.aliyuncs.com",
            "oss-cn-hangzhou.aliyuncs.com",
            "fam",
            "/",
            "oss-cn-hangzhou",
        ),
        (
            "s3://k:s@oss-cn-beijing-internal.aliyuncs.com/fam/a/b/",
            "oss-cn-beijing-internal.aliyuncs.com",
            "fam",
            "/a/b",
            "oss-cn-beijing",
        ),
        (
            "https://k:s@fam-1250000000.cos.ap-guangzhou.myqcloud.com/dtz",
            "cos.ap-guangzhou.myqcloud.com",
            "fam-1250000000",
            "/dtz",
            "ap-guangzhou",
        ),
    ],
)
def test_oss_and_cos_get_the_bucket_in_the_host_and_their_region(address, endpoint, bucket, root, region):
    wanted = {"endpoint": f"https://{endpoint}", "bucket": bucket, "root": root, "region": region}
    assert Storage.at(address).options.items() >= {**wanted, "enable_virtual_host_style": "true"}.items()


@pytest.mark.parametrize(
    "address",
    [
        "",
        "backups",
        "ftp://a/b",
        "s3://k:hush@host",
        "https://",
        "https://a:hush@dav.jianguoyun.com/dav/",
        "/a\nb",
    ],
)
def test_a_bad_address_is_refused_without_its_secret(address):
    with pytest.raises(Trouble) as refusal:
        Storage.at(address)
    assert "hush" not in str(refusal.value)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["s3", "webdav"])
def test_a_storage_names_what_is_wrong_and_never_its_secret(kind):
    with services.started(StorageServer, kind=kind) as served:
        place = Storage.at(served.address)
        assert (place.secret, Storage.at(place.address)) == (served.secret, place)
        place.try_out()
        assert place.names() in ([], ["/"])
        for address in (served.address.replace(served.secret, "a-guess"), served.place):
            with pytest.raises(Trouble, match="refuses this account") as refusal:
                Storage.at(address).try_out()
            assert "a-guess" not in f"{refusal.value}{refusal.value.detail}"
    with pytest.raises(Trouble, match="can't be reached"):
        place.try_out()


def test_copies_are_thinned_like_the_local_ones():
    kept, first = [], datetime(2026, 12, 1, 4, 1, tzinfo=ZoneInfo("Asia/Shanghai"))
    for now in (first + timedelta(days) for days in range(60)):
        kept += [Copy(f"{now:%Y-%m-%d-%H%M%S}", kind, "", "") for kind in ("nightly", "manual", "before")]
        kept = sorted({*kept} - {*outside.surplus(sorted(kept), now)})
    days = {kind: [copy.made_at.day for copy in kept if copy.kind == kind] for kind in ("nightly", "manual")}
    assert days == {"nightly": [28, 4, 11, 18, *range(23, 30)], "manual": [*range(25, 30)]}
    assert len(kept) == 11 + 5 + 5


@pytest.fixture
def usb(server, tmp_path):
    notebook.store({Setting.BACKUP_TO: str(tmp_path / "usb"), Setting.BACKUP_PHRASE: PHRASE})
    (tmp_path / "usb").mkdir()
    return tmp_path / "usb"


def test_sending_thins_only_this_sites_copies_and_a_backup_holds_no_secret_of_the_storage(usb):
    others = {
        "photo.jpg",
        *(Copy(f"2026-01-0{day}-040000", "manual", "abcdef", "0000").name for day in range(1, 9)),
    }
    ours = Copy.of(backup := local.back_up_now())
    old = [ours._replace(made=f"2026-01-0{day}-040000").name for day in range(1, 9)]
    for name in (*others, *old):
        (usb / name).touch()
    assert outside.is_behind()
    outside.send(backup)
    assert ({path.name for path in usb.iterdir()}, outside.is_behind()) == (
        {*others, *old[-4:], ours.name},
        False,
    )
    assert not any(each.encode() in gzip.decompress(backup.read_bytes()) for each in (str(usb), "DTZ_BACKUP"))


def test_a_copy_that_reads_back_wrong_is_not_left_or_counted(usb, monkeypatch):
    monkeypatch.setattr(Storage, "read", lambda *_: b"cut short")
    with pytest.raises(Trouble, match="something else"):
        outside.send(local.back_up_now())
    assert (list(usb.iterdir()), outside.sent_up_to(), outside.is_behind()) == ([], None, True)


def test_nothing_is_sent_without_a_phrase(usb):
    notebook.store({Setting.BACKUP_PHRASE: "123456"})
    with pytest.raises(Trouble, match="DTZ_BACKUP_PHRASE"):
        outside.send(local.back_up_now())
    assert list(usb.iterdir()) == []


def test_a_backup_from_before_a_restore_is_not_sent_as_the_restored_sites(usb, monkeypatch):
    local.add(erased := local.nightly_path(datetime.now().astimezone().date()))
    assert outside.backup_to_send() == erased
    monkeypatch.setattr(local, "database_made_at", lambda: local.made_at(erased) + timedelta(microseconds=1))
    assert local.kind_of(outside.backup_to_send()) == local.MANUAL


@pytest.mark.parametrize(
    ("senders", "is_clear"),
    [("a1 a1", True), ("a1 a1 a2", True), ("a1 a1 b1", False), ("a1 a2 a1", False), ("a1 a2 a1 a2", False)],
    ids=["one", "moved", "a fresh site", "a trial restore", "two at once"],
)
def test_the_owner_chooses_when_the_newest_copy_may_not_be_the_sites(tmp_path, senders, is_clear):
    copies = [
        Copy(f"2026-01-0{day}-040000", "nightly", site * 6, database * 4)
        for day, (site, database) in enumerate(senders.split(), 1)
    ]
    for copy in copies:
        (tmp_path / copy.name).touch()
    place = Storage.at(str(tmp_path))
    assert outside.to_restore(place, copies[0].name) == copies[:1]
    if is_clear:
        assert outside.to_restore(place, "") == copies[::-1]
    else:
        with pytest.raises(Trouble, match="Choose one") as refusal:
            outside.to_restore(place, "")
        assert refusal.value.detail.split() == [copy.name for copy in copies]


def test_a_damaged_copy_gives_way_to_the_one_before_but_a_wrong_phrase_does_not(usb, capsys):
    older, newer = (Copy(f"2026-01-0{day}-040000", "nightly", "abcdef", "0000") for day in (1, 2))
    (usb / older.name).write_bytes(age.encrypt(b"older", PHRASE))
    (usb / newer.name).write_bytes(age.encrypt(b"newer", PHRASE)[:-3])
    assert outside.fetch(outside.storage(), [newer, older], PHRASE) == (older, b"older", PHRASE)
    assert f"{newer.name} is damaged" in capsys.readouterr().out
    (usb / newer.name).write_bytes(age.encrypt(b"newer", "a newer phrase"))
    with pytest.raises(Trouble, match="does not open"):
        outside.fetch(outside.storage(), [newer, older], PHRASE)


@pytest.mark.slow
def test_a_site_sends_by_itself_and_a_new_server_becomes_it_in_one_command(tmp_path, listener):
    old, new = tmp_path / "old", tmp_path / "new"
    (old / "voice").mkdir(parents=True)
    (old / "voice/pass.mp3").write_bytes(b"a recording")
    with services.started(StorageServer, kind="s3") as served:
        settings = {
            "DTZ_BACKUP_TO": served.address,
            "DTZ_BACKUP_PHRASE": PHRASE,
            "DTZ_ALERT_URLS": listener.url,
        }
        site = Site(old, **settings)
        site.make_database()
        key, (session, _other) = site.backstage.new_club(["二姨", "老周"])
        with site:
            wait_until((old / "notebook/sent").exists, 90)
        environment = site_environment(new, LANG="zh_CN.UTF-8", LC_ALL="")
        refused = run_dtz(environment, "restore", served.address, "--phrase", "记错了的口令")
        assert ("口令打不开" in refused.stderr, "changed" in refused.stderr) == (True, False)
        answers = f"{served.account}\n{served.secret}\n{PHRASE}\n"
        restored = run_dtz(environment, "restore", served.place, input=answers)
        assert (restored.returncode, "也会存到那里" in restored.stdout) == (0, True), restored.stderr
        with Site(new) as site:
            assert "老周" in Visitor(site.url, session).go(f"/c/{key}/members/").text
            admin = Visitor(site.url, site.backstage.admin_session())
            admin.go("/admin/alerts/try/", {})
            admin.go("/admin/backups/now/", {})
            wait_until(lambda: list(served.files.glob("*-manual-*")), 90)
    assert ((new / "voice/pass.mp3").read_bytes(), "测试消息" in listener.alerts[0]) == (b"a recording", True)
