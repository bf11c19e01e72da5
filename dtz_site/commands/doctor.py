"""`dtz doctor`: checks each part of a site, and says how to mend what is wrong."""

import argparse
import base64
import http.client
import json
import secrets
import ssl
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

_NGINX_UPGRADE = (
    "The proxy must pass the upgrade on. In nginx: proxy_http_version 1.1; "
    'proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection "upgrade"; (see deploy/nginx.conf)'
)


class Finding(NamedTuple):
    part: str
    problem: str
    remedy: str


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dtz doctor", description="Check the set-up, and say how to mend it."
    )
    parser.add_argument("--url", help="where to reach the site (default: DTZ_PUBLIC_URL)")
    options = parser.parse_args(argv)
    django.setup()
    # A pool would hide the reason why it can't connect behind a timeout.
    connection.settings_dict["OPTIONS"].pop("pool", None)
    address = (options.url or settings.PUBLIC_URL).rstrip("/")
    findings = [*_storage(address), *(_site(address) if address else ())]
    for part, problem, remedy in findings:
        print(f"FAIL  {part}: {problem}\n      {remedy}" if problem else f"ok    {part}")
    if not address:
        print("skip  websocket: set DTZ_PUBLIC_URL, or pass --url, to check the site from outside")
    elif settings.PUBLIC_URL.startswith("https:") and not settings.TRUSTED_PROXIES:
        print(
            "note  DTZ_TRUSTED_PROXIES is not set, so all visitors count as the proxy's one address in limits"
        )
    if len(settings.SECRET_KEY) < 32:
        print("note  DTZ_SECRET_KEY is short enough to guess. Use 50 random characters, or leave it unset")
    _note_unused_clips()
    return int(any(finding.problem for finding in findings))


def _note_unused_clips() -> None:
    from games.web import voice

    for clip in voice.clip_files():
        if fault := voice.fault_of(clip):
            print(f"note  {clip} is not used: {fault}. See docs/table.md")


def _storage(address: str) -> Iterator[Finding]:
    from dtz_site import health
    from games.models import Room

    redis_problem = ""
    if settings.REDIS_URL:
        redis_problem = health.redis()
        yield Finding("redis", redis_problem, "Start Redis, or correct REDIS_URL.")
    remedy = (
        "Start PostgreSQL and create the database (docs/deployment.md), or correct DATABASE_URL."
        if connection.vendor == "postgresql"
        else f"Check the file and the free space in DTZ_DATA_DIR ({settings.DATA_DIR})."
    )
    try:
        migrations = MigrationExecutor(connection)
        pending = migrations.migration_plan(migrations.loader.graph.leaf_nodes())
    except DatabaseFault as fault:
        yield Finding("database", str(fault).strip(), remedy)
        return
    yield Finding("database", "", remedy)
    yield Finding("migrations", f"{len(pending)} not applied" if pending else "", "Run `dtz migrate`.")
    if pending:
        return
    if aside := Room.objects.exclude(fault="").count():
        print(f"note  Rooms set aside: {aside}. See Rooms in the admin, and docs/faults.md")
    if disk_problem := health.disk() or _disk_as_the_site_finds_it(address):
        yield Finding("disk", disk_problem, "Free some space where the database is kept.")
    # Without Redis a worker still has a pulse, but gets no work.
    elif not redis_problem:
        command = "worker" if settings.SCALED else "serve"
        yield Finding(
            "worker", health.worker(), f"Run `dtz {command}` with these same settings, and read its log."
        )


def _disk_as_the_site_finds_it(address: str) -> str:
    """A quota can stop the site's user, and not whoever runs the doctor."""
    with suppress(OSError, ValueError, LookupError, http.client.HTTPException):
        if "disk" in json.loads(_get(address, "/healthz", {})[1])["down"]:
            return "the running site can't write to its database"
    return ""


def _site(address: str) -> Iterator[Finding]:
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Origin": address,
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": base64.b64encode(secrets.token_bytes(16)).decode(),
    }
    try:
        page, socket = _get(address, "/rules/", {})[0], _get(address, "/healthz/socket/", upgrade)[0]
    except ssl.SSLError as fault:
        yield Finding(
            "site", str(fault), "Give the proxy a valid certificate for this name, with its whole chain."
        )
    except (OSError, ValueError, http.client.HTTPException) as fault:
        yield Finding(
            "site", f"{address}: {fault}", "Start the site and its proxy, or correct DTZ_PUBLIC_URL."
        )
    else:
        remedy = "Point the proxy at a running web process, and have it pass the Host header on unchanged."
        yield Finding("site", "" if page == 200 else f"{address}/rules/ answers {page}", remedy)
        if socket == 403:
            yield Finding(
                "websocket", "the origin is refused", f"Run the web processes with DTZ_PUBLIC_URL={address}"
            )
        else:
            yield Finding(
                "websocket", "" if socket == 101 else f"the upgrade is answered with {socket}", _NGINX_UPGRADE
            )


def _get(address: str, path: str, headers: dict[str, str]) -> tuple[int, bytes]:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("not an http or https address")
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    client = kind(parts.netloc, timeout=10)
    try:
        client.request("GET", path, headers=headers)
        response = client.getresponse()
        return response.status, response.read()
    finally:
        client.close()
