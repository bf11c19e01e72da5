"""dtz under systemd."""

import http.client
import re
import socket
import subprocess
import time
from contextlib import closing
from pathlib import Path

from .machine import SOURCE, Files, attempt, is_active, log_of, run, unit_property
from .site import INNER_PORT, Site
from .words import Stop, say

DATA, SETTINGS = Path("/var/lib/dtz"), Path("/etc/dtz.env")
UNIT, COMMAND = Path("/etc/systemd/system/dtz.service"), Path("/usr/local/bin/dtz")
_TRIAL = "dtz-trial"
_START_SECONDS = 600
_SICK_SECONDS = 20


def add_user() -> None:
    if attempt("id", "dtz").returncode:
        run("useradd", "--system", "--user-group", "--home-dir", DATA, "--shell", "/usr/sbin/nologin", "dtz")


def public_url() -> str:
    found = re.findall(r"^DTZ_PUBLIC_URL=[\"']?([^\s\"']*)", _settings(), re.MULTILINE)
    return str(found[-1]) if found else ""


def _settings() -> str:
    return SETTINGS.read_text() if SETTINGS.exists() else "# docs/running.md lists every setting.\n"


def configure(site: Site, files: Files) -> None:
    """Settings that the owner has added are kept."""
    lines = _settings().splitlines()
    if public_url() != site.url:
        lines = [line for line in lines if not line.startswith("DTZ_PUBLIC_URL=")]
        lines.append(f"DTZ_PUBLIC_URL={site.url}")
    if not any(line.startswith("DTZ_TRUSTED_PROXIES=") for line in lines):
        lines.append("DTZ_TRUSTED_PROXIES=127.0.0.1")
    files.put(SETTINGS, "\n".join([*lines, ""]).encode(), 0o600)
    files.put(UNIT, (SOURCE / "deploy/dtz.service").read_bytes())
    files.put(COMMAND, (SOURCE / "deploy/dtz").read_bytes(), 0o755)
    run("systemctl", "daemon-reload")


def restart() -> None:
    since = time.time()
    run("systemctl", "restart", "dtz")
    _wait_until_well("dtz", INNER_PORT, since)


def stop() -> None:
    run("systemctl", "stop", "dtz")


def try_out_of_reach(program: Path) -> None:
    """On a port that Caddy does not know, so that no move can be made that going back would lose."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    as_the_site = "--uid=dtz", f"--property=EnvironmentFile={SETTINGS}", f"--setenv=DTZ_DATA_DIR={DATA}"
    since = time.time()
    try:
        run("systemd-run", "--collect", "--unit", _TRIAL, *as_the_site, program, "serve", "--port", str(port))
        _wait_until_well(_TRIAL, port, since)
    finally:
        attempt("systemctl", "stop", _TRIAL)


def _wait_until_well(unit: str, port: int, since: float) -> None:
    """A migration may take long. Once the site answers, it has little time to answer well."""
    deadline, process = time.monotonic() + _START_SECONDS, unit_property(unit, "MainPID")
    while True:
        try:
            if not (fault := _fault_of_pages(port)):
                return
            deadline = min(deadline, time.monotonic() + _SICK_SECONDS)
        except (OSError, http.client.HTTPException) as silence:
            fault = str(silence)
        if time.monotonic() > deadline or not is_active(unit) or unit_property(unit, "MainPID") != process:
            detail = "\n".join([*log_of(unit, since)[-12:], fault])
            raise Stop("dtz 没有正常启动，原因见上。", "dtz did not start well; the cause is above.", detail)
        time.sleep(0.2)


def _fault_of_pages(port: int) -> str:
    for path in ("/healthz", "/", "/rules/"):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as client:
            client.request("GET", path)
            if (status := client.getresponse().status) != 200:
                return f"{path}: {status}"
    return ""


def back_up() -> Path:
    path = DATA / "backups" / time.strftime("before-upgrade-%Y-%m-%d-%H%M%S.dtz")
    run("runuser", "--user", "dtz", "--", "mkdir", "--parents", "--mode", "700", path.parent)
    run(COMMAND, "backup", path)
    return path


def restore(arguments: list[str]) -> None:
    """At the owner's terminal, where it asks for whatever is missing."""
    say("正在恢复……", "Restoring...")
    run("install", "--directory", "--owner", "dtz", "--group", "dtz", "--mode", "700", DATA)
    if subprocess.run([COMMAND, "restore", *arguments], check=False).returncode:
        raise Stop(
            "没有恢复，原因见上。改正后再运行一次。如果这台机器上已有想保留的数据，去掉 --restore。",
            "Nothing was restored; the cause is above. Mend it and run this again. "
            "To keep data that is here already, leave --restore out.",
        )


def remove(files: Files) -> None:
    if UNIT.exists():
        run("systemctl", "disable", "--now", "dtz")
    files.put(UNIT, None)
    files.put(COMMAND, None)
    run("systemctl", "daemon-reload")
