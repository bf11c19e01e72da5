"""Acts in which things go wrong with nobody watching: the owner is told, and the server is lost."""

import re
import shlex
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import mkdtemp

from tests.support.elsewhere import StorageServer
from tests.support.site import Backstage, site_environment, wait_until
from tests.support.sockets import fetch

from .playing import DEPLOY, URL, answers, goes_on, start_match
from .server import NAME

PHRASE = "一家人 永远打筒子"
_TWO_MINUTES = 120


def backstage(server):
    return closing(Backstage(site_environment(server.path("/var/lib/dtz"))))


def add_settings(server, **settings):
    lines = "".join(f"{name}='{value}'\n" for name, value in settings.items())
    server.write("/etc/dtz.env", server.path("/etc/dtz.env").read_text() + lines)
    server.run("systemctl restart dtz")
    wait_until(lambda: answers(server, URL), 60)


def storage(server, kind):
    served = StorageServer(Path(mkdtemp(dir=server.folder, prefix="storage-")), kind).start()
    server.stack.callback(served.stop)
    return served


@contextmanager
def told_once(server, *parts):
    """Gives a function that waits for the bad news. The good news must follow the block."""
    before = len(server.owners_phone.alerts)

    def heard(sign):
        alerts = "\n".join(server.owners_phone.alerts[before:])
        return [len(re.findall(f"^{sign} {part}(?:：|已恢复正常)", alerts, re.MULTILINE)) for part in parts]

    yield lambda: wait_until(lambda: all(heard("⚠️")), _TWO_MINUTES, what=parts)
    wait_until(lambda: all(heard("✅")), _TWO_MINUTES, what=parts)
    assert heard("⚠️") == heard("✅") == [1] * len(parts), server.owners_phone.alerts[before:]


def each_fault_sends_one_alert(server):
    served, phone = storage(server, "s3"), server.owners_phone
    server.storage = served
    outside = {"DTZ_BACKUP_TO": served.address, "DTZ_BACKUP_PHRASE": PHRASE}
    add_settings(server, **outside, DTZ_ALERT_URLS=phone.url, DTZ_MONITOR_URL=phone.ping_url)
    wait_until(lambda: phone.pings, _TWO_MINUTES)
    with told_once(server, "备份", "异地备份", "房间", "举报") as bad_news, backstage(server) as stage:
        served.stop()
        server.run("dtz backup", status=1)
        server.run("chmod 500 /var/lib/dtz/backups; dtz backup", status=1)
        number, _sessions = stage.start_match(["甲", "乙"], turn_seconds=0)
        stage.do(number, 0, "say", text="骂人的话")
        stage.give_the_admin_work(number, True)
        bad_news()
        pings = phone.pings
        served.start()
        stage.give_the_admin_work(number, False)
        server.run("chmod 700 /var/lib/dtz/backups; dtz backup")
    wait_until(lambda: phone.pings > pings, _TWO_MINUTES)
    limit = "runuser -u dtz -- prlimit --pid $(systemctl show --value -p MainPID dtz) --fsize="
    with told_once(server, "硬盘") as bad_news:
        server.run(f"{limit}0:")
        bad_news()
        server.run(f"{limit}unlimited")
    assert [each for each in ("骂人", served.secret, PHRASE) if each in "".join(phone.alerts)] == []


def _is_lost_and_comes_back(server, served, install_options, typed):
    with backstage(server) as stage:
        key, (session, *_others) = stage.new_club(["二姨", "老周", "小林"], matches=3)
        stage.record(session, b"her own call")
    server.run("install -d -o dtz /var/lib/dtz/voice; head -c 999 /dev/urandom > /var/lib/dtz/voice/pass.mp3")

    def what_the_family_has():
        club = fetch(f"{URL}/c/{key}/", session, context=server.tls)[1]
        (standings,) = re.findall(r"<table.*?</table>", club, re.DOTALL)
        own_call = fetch(f"{URL}/accounts/voice/pass/", session, context=server.tls)[1]
        return standings, own_call, server.path("/var/lib/dtz/voice/pass.mp3").read_bytes()

    match, before = start_match(server, URL), what_the_family_has()
    assert ("二姨" in before[0], before[1]) == (True, "her own call")
    server.run("dtz backup")
    server.destroy()
    server.rent()
    server.run("apt-get update; apt-get install --yes python3")
    said = server.run(f"{DEPLOY} install {NAME} --yes {install_options}", typed=typed)
    assert ("Restored dtz-" in said, "At risk" in said) == (True, False)
    assert served.secret not in said + server.run("journalctl")
    add_settings(server, DTZ_BOT_DELAY=0)
    assert what_the_family_has() == before
    goes_on(*match)
    assert "took a test message" in server.run("dtz doctor --alert")
    assert f"An encrypted copy is in {served.place}" in server.run("dtz backup")


def a_lost_server_comes_back_from_s3(server):
    options = shlex.join(["--restore", server.storage.address, "--phrase", PHRASE])
    _is_lost_and_comes_back(server, server.storage, options, typed="")


def a_lost_server_comes_back_from_webdav_and_age_opens_its_copy(server):
    served = storage(server, "webdav")
    add_settings(server, DTZ_BACKUP_TO=served.address)
    typed = f"{served.account}\n{served.secret}\n{PHRASE}\n"
    _is_lost_and_comes_back(server, served, f"--restore {served.place}", typed)
    server.path("/root/copy.age").write_bytes(max(served.files.iterdir()).read_bytes())
    # age takes a phrase only from a terminal.
    server.run(
        "apt-get install --yes age; script -qec 'age -d -o copy copy.age' /dev/null", typed=f"{PHRASE}\n"
    )
    assert "dtz-backup/1" in server.run("gzip -dc copy | sed -n 1p")
