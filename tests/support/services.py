"""PostgreSQL, Redis and the proxies, on ports and folders of their own, and the scaled site on top."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg

from . import programs
from .ports import free_port
from .site import SEEDED_DTZ, Backstage, Process, site_environment, wait_until

NGINX_SILENCE_SECONDS = 10


class Postgres(Process):
    def __init__(self, folder, locale="C", fsync=True):
        server, self.port = Path(programs.find("postgres")), free_port()
        self.url = f"postgres://dtz@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        owner = {"user": "nobody"} if os.geteuid() == 0 else {}
        if owner:
            shutil.chown(folder, "nobody")
        data = folder / "data"
        initdb = [
            server.with_name("initdb"),
            "-D",
            data,
            "-U",
            "dtz",
            "-A",
            "trust",
            "-E",
            "UTF8",
            f"--locale={locale}",
            "--no-sync",
        ]
        subprocess.run(initdb, check=True, capture_output=True, cwd=folder, **owner)
        command = [server, "-D", data, "-p", str(self.port), "-h", "127.0.0.1", "-k", "", f"--fsync={fsync}"]
        super().__init__(
            command, {"LC_ALL": "C"}, folder / "postgres.log", "ready to accept connections", **owner
        )

    def kill(self):
        """The server and all its backends, as a crash would."""
        pid = self.running.pid
        os.kill(pid, signal.SIGSTOP)
        backends = self.children()
        for backend in backends:
            with suppress(ProcessLookupError):
                os.kill(backend, signal.SIGKILL)
        super().kill()
        wait_until(lambda: not any(map(_is_running, backends)))


def _is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


class Redis(Process):
    def __init__(self, folder, tls=False):
        self.port = free_port()
        self.url, listening = f"redis://127.0.0.1:{self.port}/0", ["--port", str(self.port)]
        if tls:
            self.certificate, key = make_certificate(folder)
            self.url = f"rediss://localhost:{self.port}/0"
            listening = ["--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
            listening += ["--tls-cert-file", self.certificate, "--tls-key-file", key]
        command = [programs.find("redis-server"), *listening, "--bind", "127.0.0.1", "--save", ""]
        super().__init__(command, {}, folder / "redis.log", "Ready to accept connections")


@contextmanager
def started(kind, /, **options):
    """In a folder outside pytest's, which only its own user may enter."""
    with tempfile.TemporaryDirectory(prefix="dtz-service-") as folder:
        service = kind(Path(folder), **options).start()
        try:
            yield service
        finally:
            if service.running.poll() is None:
                service.stop()


class ScaledSite:
    """Some web processes and workers."""

    def __init__(self, folder, webs=2, workers=1, dtz=SEEDED_DTZ, **settings):
        self.folder, self.worker_count, self.dtz, self.settings = Path(folder), workers, dtz, settings
        self.ports = [free_port() for _web in range(webs)]

    def __enter__(self):
        with ExitStack() as stack:
            self.postgres, self.redis = (
                stack.enter_context(started(Postgres)),
                stack.enter_context(started(Redis)),
            )
            self.environment = site_environment(
                self.folder, DATABASE_URL=self.postgres.url, REDIS_URL=self.redis.url, **self.settings
            )
            self.urls = [f"http://127.0.0.1:{port}" for port in self.ports]
            self.webs = [
                self._process(f"web-{port}", "Serving at", "web", "--port", str(port)) for port in self.ports
            ]
            self.workers = [
                self._process(f"worker-{number}", "Working", "worker") for number in range(self.worker_count)
            ]
            for process in self.webs + self.workers:
                process.launch()
                stack.callback(lambda process=process: process.running.poll() is None and process.stop())
            for process in self.webs + self.workers:
                process.wait_until_ready()
            self.backstage = Backstage(self.environment)
            stack.callback(self.backstage.close)
            self._stack = stack.pop_all()
        return self

    def _process(self, name, ready, *arguments):
        return Process([*self.dtz, *arguments], self.environment, self.folder / f"{name}.log", ready)

    def __exit__(self, *exception):
        self._stack.close()


def make_certificate(folder, name="localhost", days=2):
    """Self-signed."""
    certificate, key = folder / "fullchain.pem", folder / "privkey.pem"
    subject = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}"]
    request = [
        programs.find("openssl"),
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-days",
        str(days),
        *subject,
    ]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return certificate, key


def nginx_for(site, folder, port):
    """Runs deploy/nginx.conf, changed where its comments say to, and quicker to drop a silent socket."""
    make_certificate(folder)
    text = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    changes = {
        ":8001": f":{site.ports[0]}",
        ":8002": f":{site.ports[1]}",
        "listen 8443": f"listen 127.0.0.1:{port}",
        "dtz.example.com": "localhost",
        "/etc/ssl/dtz": str(folder),
        "proxy_read_timeout 60s": f"proxy_read_timeout {NGINX_SILENCE_SECONDS}s",
    }
    text = _changed(text, changes)
    temporary = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    user = "user root;" if os.geteuid() == 0 else ""
    outer = f"{user} daemon off; pid {folder}/pid; error_log stderr notice; events {{}}"
    main = f"{outer} http {{ access_log off; {temporary}\n{text} }}"
    (folder / "nginx.conf").write_text(main)
    command = [programs.find("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
    return Process(command, {}, folder / "nginx.log", "start worker process")


def caddy_for(site, folder, port):
    """Runs what scripts/deploy writes for one's own certificate, on loopback and with no admin port."""
    # Not at the top: only pytest has scripts/ on its path, and the drill and benchmarks use this file too.
    from hosting import proxy
    from hosting.site import Certificate, Site

    chain, key = make_certificate(folder)
    text = proxy.caddyfile(Site("localhost", port, Certificate(chain.read_bytes(), key.read_bytes())))
    changes = {
        ":8001": f":{site.ports[0]}",
        "servers :": "servers 127.0.0.1:",
        f"{proxy.CHAIN} {proxy.KEY}": f"{chain} {key}",
        "import options/*": "admin off\ndefault_bind 127.0.0.1\nskip_install_trust",
    }
    (folder / "Caddyfile").write_text(_changed(text, changes))
    command = [programs.find("caddy"), "run", "--config", folder / "Caddyfile"]
    return Process(command, {"HOME": str(folder)}, folder / "caddy.log", "serving initial configuration")


def _changed(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


@contextmanager
def room_held(postgres, number):
    """As by a program that is none of ours, and that no timeout of ours ends.

    Gives a function that counts those who are waiting for a lock.
    """
    with psycopg.connect(postgres.url) as holder:
        holder.execute("UPDATE games_room SET revision = revision WHERE number = %s", [number])
        seats = "SELECT 1 FROM games_seat WHERE room_id IN (SELECT id FROM games_room WHERE number = %s)"
        holder.execute(f"{seats} FOR UPDATE", [number])
        yield lambda: holder.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0]


def rows_locked(postgres, table):
    with psycopg.connect(postgres.url, autocommit=True) as onlooker:
        free = f"SELECT id FROM {table} FOR NO KEY UPDATE SKIP LOCKED"
        return onlooker.execute(f"SELECT count(*) FROM {table} WHERE id NOT IN ({free})").fetchone()[0]


def rooms_held(postgres):
    """The numbers of the rooms that are locked just now."""
    with psycopg.connect(postgres.url, autocommit=True) as onlooker:
        free = "SELECT id FROM games_room FOR NO KEY UPDATE SKIP LOCKED"
        return {row[0] for row in onlooker.execute(f"SELECT number FROM games_room WHERE id NOT IN ({free})")}
