"""What happens to a server, in order. Each act leaves it ready for the next."""

import re
import signal
import socket

from tests.support.services import make_certificate
from tests.support.site import wait_until
from tests.support.sockets import fetch

from . import disasters
from .disasters import told_once
from .playing import DEPLOY, URL, answers, goes_on, start_match
from .server import ELSEWHERE, NAME, SECOND_NAME, UNKNOWN_TO_THE_AUTHORITY


def next_version(server, version, sql):
    """A source with another number, and a migration that runs `sql`."""
    folder = f"/root/dtz-{version}"
    server.copy_source(folder)
    server.run(
        f"cd {folder}; cp -r ../dtz/.tools .; "
        f"sed -i '0,/^version/s/^version.*/version = \"{version}\"/' pyproject.toml; "
        f'sed -i \'/^name = "dtz"/{{n;s/.*/version = "{version}"/}}\' uv.lock'
    )
    latest = max(server.path(f"{folder}/games/migrations").glob("0*.py")).stem
    server.write(
        f"{folder}/games/migrations/0999_rehearsal.py",
        "from django.db import migrations\n"
        "class Migration(migrations.Migration):\n"
        f"    dependencies = [('games', '{latest}')]\n"
        f"    operations = [migrations.RunSQL({sql!r})]\n",
    )
    return folder


def refusals_name_their_cause_and_change_nothing(server):
    assert "apt install python3" in server.run(f"{DEPLOY} install {NAME}", status=1)
    server.run("apt-get update; apt-get install --yes python3")
    declined = server.run(f"{DEPLOY} install {NAME}", typed="n\n", status=1)
    assert ("/etc/caddy/Caddyfile" in declined, "Nothing was changed" in declined) == (True, True)
    server.run("systemd-run --unit squatter python3 -m http.server 80 --directory /mnt")
    wait_until(lambda: ":80 " in server.run("ss -ltn"))
    assert "Port 80 is taken by python3" in server.run(f"{DEPLOY} install {NAME} --yes", status=1)
    server.run("systemctl stop squatter")
    assert "has no address" in server.run(f"{DEPLOY} install nowhere.invalid --yes", status=1)
    assert "does not reach this machine" in server.run(f"{DEPLOY} install {ELSEWHERE} --yes", status=1)
    assert "not installed here" in server.run(f"{DEPLOY} upgrade --yes", status=1)
    assert "--mirror" in server.run(f"{DEPLOY} install {NAME} --yes --mirror http://127.0.0.1:9/", status=1)
    server.run("test ! -e /opt/dtz -a ! -e /etc/dtz.env -a ! -e /usr/bin/caddy")


def a_certificate_that_fails_is_explained(server):
    said = server.run(f"{DEPLOY} install {UNKNOWN_TO_THE_AUTHORITY} --yes", status=1)
    assert ("No certificate" in said, "acme:error:connection" in said) == (True, True)


def it_installs_and_plays_a_match_over_https(server):
    said = server.run(f"{DEPLOY} install {NAME}", typed="y\n")
    assert all(
        each in said
        for each in ("ok    certificate", "ok    websocket", f"{URL}/\n", "▄", "superuser", "At risk")
    )
    assert server.run("ps -o user= -p $(systemctl show --value -p MainPID dtz)") == "dtz\n"
    server.run("dtz createsuperuser --noinput --username admin --email ''; systemctl is-enabled dtz caddy")
    server.run(
        "systemd-analyze verify dtz.service; echo DTZ_BOT_DELAY=0 >> /etc/dtz.env; systemctl restart dtz"
    )
    wait_until(lambda: answers(server, URL))
    assert fetch(f"http://{NAME}/rules/", context=server.tls)[0] == 200
    goes_on(*start_match(server, URL))


def running_it_again_restarts_nothing(server):
    state = "systemctl show -p MainPID dtz caddy; cat /etc/dtz.env; ls /opt/dtz-releases"
    before = server.run(state)
    server.run(f"{DEPLOY} install {NAME} --yes; {DEPLOY} upgrade --yes")
    assert server.run(state) == before


def a_new_name_that_fails_leaves_the_old(server):
    assert "Went back" in server.run(f"{DEPLOY} install {UNKNOWN_TO_THE_AUTHORITY} --yes", status=1)
    wait_until(lambda: answers(server, URL))


def it_comes_back_after_a_reboot(server):
    match = start_match(server, URL)
    server.container.stop(signal.SIGTERM)
    server.boot()
    wait_until(lambda: answers(server, URL), 90)
    goes_on(*match)


def a_bad_upgrade_goes_back_with_its_data(server):
    match, version = start_match(server, URL), server.run("dtz --version")
    crashing = next_version(server, "9.0.0", "NOT SQL")
    ailing = next_version(server, "9.0.1", "DELETE FROM games_move")
    server.write(f"{ailing}/templates/lobby/lobby.html", "{% broken %}")
    for folder, cause in ((crashing, "syntax error"), (ailing, "TemplateSyntaxError")):
        said = server.run(f"{folder}/scripts/deploy upgrade --yes", status=1)
        assert (cause in said, "is running as before" in said) == (True, True)
        assert server.run("dtz --version") == version
    goes_on(*match)


def an_interrupted_upgrade_goes_back_too(server):
    match = start_match(server, URL)
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    said = server.run(
        f"{next_version(server, '9.0.2', endless)}/scripts/deploy upgrade --yes & "
        "until systemctl -q is-active dtz-trial; do kill -0 $!; sleep 0.2; done; "
        "kill -HUP $!; kill -TERM $!; wait $!",
        status=1,
    )
    assert "is running as before" in said
    goes_on(*match)


def an_upgrade_keeps_a_live_match_and_an_older_dtz_is_refused(server):
    match = start_match(server, URL)
    server.run(
        f"{next_version(server, '9.1.0', 'CREATE TABLE games_new (id integer)')}/scripts/deploy upgrade --yes"
    )
    assert server.run("dtz --version") == "dtz 9.1.0\n"
    assert len(server.run("ls /opt/dtz-releases").split()) == 2
    said = server.run(f"{DEPLOY} upgrade --yes", status=1)
    assert ("newer dtz" in said, "is running as before" in said) == (True, True)
    goes_on(*match)
    server.run("rm -r dtz; mv dtz-9.1.0 dtz")


def ones_own_certificate_works_on_an_unusual_port_with_80_taken(server):
    match, url = start_match(server, URL), f"{URL}:8443"
    certificate, _key = make_certificate(server.path("/root"), NAME, days=10)
    install = f"{DEPLOY} install {NAME} --yes --port 8443 --certificate fullchain.pem --key privkey.pem"
    assert "Phones would refuse" in server.run(install, status=1)
    server.trust(certificate.read_text())
    server.run("systemctl stop caddy; systemd-run --unit squatter python3 -m http.server 80 --directory /mnt")
    wait_until(lambda: ":80 " in server.run("ss -ltn"))
    with told_once(server, "安全证书") as bad_news:
        assert "warn  certificate" in server.run(install)
        server.run(f"{DEPLOY} upgrade --yes; systemctl stop squatter")
        assert fetch(f"http://{NAME}:8443/rules/", context=server.tls)[0] == 200
        goes_on(*match, url)
        bad_news()
        server.trust(make_certificate(server.path("/root"), NAME, days=90)[0].read_text())
        server.run(install)


def a_certificate_for_an_unusual_port_renews_itself(server):
    def serial_number():
        with server.tls.wrap_socket(
            socket.create_connection((SECOND_NAME, 9443)), server_hostname=SECOND_NAME
        ) as tls:
            return tls.getpeercert()["serialNumber"]

    server.use_new_authority(certificate_seconds=75)
    server.run(f"{DEPLOY} install {SECOND_NAME} --port 9443 --yes")
    first = serial_number()
    wait_until(lambda: serial_number() != first, 90)
    server.use_new_authority(certificate_seconds=90 * 24 * 3600)


def uninstalling_keeps_the_data_and_other_sites(server):
    server.write("/etc/caddy/sites/blog", 'http://:8080 {\n respond "a blog"\n}\n')
    server.run(f"{DEPLOY} install {NAME} --yes")
    match = start_match(server, URL)
    server.run(f"{DEPLOY} uninstall --yes; {DEPLOY} uninstall --yes")
    assert server.run("ls /opt /usr/local/bin -A | grep dtz; pgrep -u dtz", status=1) == ""
    assert (answers(server, URL), fetch(f"http://{NAME}:8080/")[1]) == (None, "a blog")
    server.run(f"{DEPLOY} install {NAME} --yes")
    goes_on(*match)


def the_scaled_units_take_over_a_backup(server):
    match = start_match(server, URL)
    sample = server.path("/root/dtz/deploy/dtz.env").read_text()
    server.run("systemctl disable --now dtz; dtz backup 'moving $HOME.dtz'")
    server.write("/etc/dtz.env", re.sub(r"https://\S+", URL, sample) + "DTZ_BOT_DELAY=0\n")
    server.run(
        "DEBIAN_FRONTEND=noninteractive apt-get install --yes postgresql redis-server; "
        "sudo -iu postgres psql -c \"CREATE USER dtz PASSWORD 'change-me'\"; "
        "sudo -iu postgres createdb --owner dtz --encoding UTF8 --template template0 dtz; "
        "dtz restore '/var/lib/dtz/moving $HOME.dtz'; test -f '/var/lib/dtz/moving $HOME.dtz'; "
        "cp dtz/deploy/dtz-*@.service /etc/systemd/system; systemctl enable --now dtz-web@8001 dtz-worker@1"
    )
    wait_until(lambda: answers(server, URL), 90)
    goes_on(*match)
    with told_once(server, "后台任务") as bad_news:
        server.run("systemctl stop dtz-worker@1")
        bad_news()
        server.run("systemctl start dtz-worker@1")


ACTS = (
    refusals_name_their_cause_and_change_nothing,
    a_certificate_that_fails_is_explained,
    it_installs_and_plays_a_match_over_https,
    running_it_again_restarts_nothing,
    a_new_name_that_fails_leaves_the_old,
    it_comes_back_after_a_reboot,
    disasters.each_fault_sends_one_alert,
    disasters.a_lost_server_comes_back_from_s3,
    disasters.a_lost_server_comes_back_from_webdav_and_age_opens_its_copy,
    a_bad_upgrade_goes_back_with_its_data,
    an_interrupted_upgrade_goes_back_too,
    an_upgrade_keeps_a_live_match_and_an_older_dtz_is_refused,
    ones_own_certificate_works_on_an_unusual_port_with_80_taken,
    a_certificate_for_an_unusual_port_renews_itself,
    uninstalling_keeps_the_data_and_other_sites,
    the_scaled_units_take_over_a_backup,
)
