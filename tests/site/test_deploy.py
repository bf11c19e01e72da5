"""What scripts/deploy checks before it changes anything. scripts/rehearse runs the rest."""

import fcntl
import os
import socket
from unittest import mock

import pytest

from hosting import certificates, machine, network, service
from hosting.__main__ import parse, wanted_site
from hosting.words import Stop
from tests.support import programs
from tests.support.ports import free_port
from tests.support.services import make_certificate

pytestmark = pytest.mark.slow


def site_for(*arguments):
    return wanted_site(parse(["install", *arguments]))


@pytest.mark.parametrize(
    ("arguments", "url"),
    [
        (["https://DTZ.Example.com/"], "https://dtz.example.com"),
        (["打筒子.中国", "--port", "8443"], f"https://{'打筒子.中国'.encode('idna').decode()}:8443"),
    ],
)
def test_a_name_is_taken_as_people_type_it(arguments, url):
    assert site_for(*arguments).url == url


@pytest.mark.parametrize(
    "name",
    ["192.0.2.1", "dtz", "a.com:8443", "a.com/dtz", "a.com {\n}", "$x.com", "a..com", "a." * 130 + "com"],
)
def test_anything_else_never_reaches_a_file(name):
    with pytest.raises(Stop, match="不是域名"):
        site_for(name)


@pytest.mark.parametrize("port", ["80", "0", "65536", "6666", "8001", "八", "443 "])
def test_a_port_that_cannot_work_is_refused(port):
    with pytest.raises(Stop, match="不能用端口"):
        site_for("dtz.example.com", "--port", port)


def test_a_taken_port_is_named_with_its_holder():
    programs.find("ss")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(Stop, match=rf"Port {port} is taken by \S+ \(pid {os.getpid()}\)"):
            network.require_free([port], our_pids=[])
        network.require_free([port], our_pids=[str(os.getpid())])
    network.require_free([port], our_pids=[])


def test_a_name_leads_here_only_if_we_hear_ourselves(monkeypatch):
    network.require_leading_here("127.0.0.1", [free_port()])
    with socket.create_server(("127.0.0.1", 0)) as another_machine:
        connect = socket.create_connection
        monkeypatch.setattr(socket, "create_connection", lambda *_: connect(another_machine.getsockname()))
        monkeypatch.setattr(network, "_PATIENCE_SECONDS", 0.1)
        with pytest.raises(Stop, match="does not reach this machine"):
            network.require_leading_here("127.0.0.1", [free_port()])


def test_ones_own_certificate_is_tried_as_a_phone_would(tmp_path, tmp_path_factory, monkeypatch):
    chain, key = make_certificate(tmp_path, "dtz.example.com")
    _chain, other_key = make_certificate(tmp_path_factory.mktemp("other"))
    with pytest.raises(Stop, match="self-signed"):
        certificates.checked("dtz.example.com", chain, key)
    monkeypatch.setenv("SSL_CERT_FILE", str(chain))
    assert certificates.checked("dtz.example.com", chain, key) == (chain.read_bytes(), key.read_bytes())
    for name, its_key, cause in (
        ("other.example.com", key, "Hostname mismatch"),
        ("dtz.example.com", other_key, "not a pair"),
        ("dtz.example.com", tmp_path / "missing", "is not a file"),
    ):
        with pytest.raises(Stop, match=cause):
            certificates.checked(name, chain, its_key)


def test_a_new_address_keeps_the_owners_settings_and_can_be_taken_back(tmp_path, monkeypatch):
    for name in ("SETTINGS", "UNIT", "COMMAND"):
        monkeypatch.setattr(service, name, tmp_path / name)
    monkeypatch.setattr(service, "run", lambda *_: "")
    monkeypatch.setattr(machine.shutil, "chown", lambda *_, group: None)
    before = 'DTZ_PUBLIC_URL="https://old.example.com"\nDTZ_SMTP_URL=smtps://a:$b@c\n'
    service.SETTINGS.write_text(before)
    files = machine.Files()
    service.configure(site_for("new.example.com"), files)
    assert service.SETTINGS.read_text().split() == [
        "DTZ_SMTP_URL=smtps://a:$b@c",
        "DTZ_PUBLIC_URL=https://new.example.com",
        "DTZ_TRUSTED_PROXIES=127.0.0.1",
    ]
    assert service.SETTINGS.stat().st_mode & 0o077 == 0
    files.put_back()
    assert (service.SETTINGS.read_text(), service.UNIT.exists()) == (before, False)


def test_apt_is_waited_for_while_a_new_server_updates_itself(tmp_path, monkeypatch, capsys):
    programs.find("apt-get")
    for folder in ("etc/apt.conf.d", "etc/preferences.d", "etc/sources.list.d", "lists/partial", "cache"):
        (tmp_path / folder).mkdir(parents=True)
    places = {"Etc": "etc", "State::Lists": "lists", "Cache": "cache"}
    (tmp_path / "apt.conf").write_text(
        "".join(f'Dir::{name} "{tmp_path / to}";' for name, to in places.items())
    )
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    with (tmp_path / "lists/lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        with (
            mock.patch.object(machine, "_APT_PATIENCE_SECONDS", 0),
            pytest.raises(Stop, match="still updating"),
        ):
            machine.apt_get("update")
        monkeypatch.setattr(
            machine, "time", mock.Mock(monotonic=lambda: 0, sleep=lambda _seconds: lock.close())
        )
        machine.apt_get("update")
    assert "Waiting for that" in capsys.readouterr().out
    with pytest.raises(Stop, match="This command failed: apt-get --yes nonsense"):
        machine.apt_get("nonsense")


def test_the_manual_says_how_each_file_in_deploy_is_checked(request):
    root = request.config.rootpath
    manual = (root / "docs/deployment.md").read_text()
    assert [path.name for path in root.glob("deploy/[!.]*") if f"`{path.name}`" not in manual] == []
