"""A real site in processes of its own, on loopback."""

import atexit
import fcntl
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from . import backstage
from .ports import free_port

DTZ = [sys.executable, "-m", "dtz_site"]
SEEDED_DTZ = [sys.executable, "-m", "tests.support.launcher"]


def dtz_with(code):
    """`SEEDED_DTZ`, after this Python has changed something in it."""
    settings = "import os; os.environ['DJANGO_SETTINGS_MODULE'] = 'dtz_site.settings'"
    launch = "import runpy; runpy.run_module('tests.support.launcher', run_name='__main__')"
    return [sys.executable, "-c", f"{settings}\n{code}\n{launch}"]


def wait_until(condition, seconds=30, what=""):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what or condition}"
        time.sleep(0.05)
    return result


@contextmanager
def frozen(pids):
    def send(order):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, order)

    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)


def site_environment(data_dir, **settings):
    ours = ("DTZ_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE", "LANGUAGE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**inherited, "DTZ_DATA_DIR": str(data_dir), "DTZ_BOT_DELAY": "0", **settings}


class Process:
    """A long-running command that can be killed and started again. `ready` is what it prints once it is."""

    def __init__(self, command, environment, log, ready, **popen):
        self.command, self.environment, self.log, self.ready = command, environment, Path(log), ready
        self.popen = popen
        self.running = None

    def launch(self):
        with self.log.open("ab") as log:
            self._logged = log.tell()
            self.running = subprocess.Popen(
                self.command,
                env=self.environment,
                stdout=log,
                stderr=log,
                stdin=subprocess.DEVNULL,
                cwd=self.log.parent,
                **self.popen,
            )

    def wait_until_ready(self):
        def is_ready():
            assert self.running.poll() is None, self.output()
            return re.search(self.ready, self.log.read_bytes()[self._logged :].decode(errors="replace"))

        try:
            wait_until(is_ready, 90, what=self.ready)
        except AssertionError:
            # Nobody else would stop it, and it would slow every later test.
            self.running.kill()
            raise

    def start(self):
        self.launch()
        self.wait_until_ready()
        return self

    def stop(self, how=signal.SIGINT):
        self.running.send_signal(how)
        try:
            return self.running.wait(30)
        finally:
            self.running.kill()

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart_as(self, dtz):
        self.stop()
        self.command = [*dtz, *self.command[len(SEEDED_DTZ) :]]
        self.start()

    @contextmanager
    def replaced_by(self, dtz):
        self.restart_as(dtz)
        try:
            yield
        finally:
            self.restart_as(SEEDED_DTZ)

    def children(self, named=""):
        command = ["pgrep", "-P", str(self.running.pid), *(["-f", named] if named else [])]
        return [int(pid) for pid in subprocess.run(command, capture_output=True).stdout.split()]

    @contextmanager
    def frozen(self):
        """With its children, as when the machine sleeps."""
        with frozen([self.running.pid]), frozen(self.children()):
            yield

    @contextmanager
    def on_a_full_disk(self):
        """No file of its own can grow, or be written to at all."""

        def limit(size):
            owner = {"user": self.popen["user"]} if "user" in self.popen else {}
            for pid in (self.running.pid, *self.children()):
                subprocess.run(["prlimit", f"--pid={pid}", f"--fsize={size}:"], capture_output=True, **owner)

        limit(0)
        try:
            yield
        finally:
            limit("unlimited")

    def output(self):
        return self.log.read_text(errors="replace")


class Backstage:
    """Calls the functions of a module in a process that shares the site's database."""

    def __init__(self, environment, module="tests.support.staging"):
        self._module = module
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(1, context, backstage.set_up, (environment,))

    def __getattr__(self, name):
        return lambda *args, **kwargs: self._pool.submit(
            backstage.call, self._module, name, args, kwargs
        ).result(600)

    def close(self):
        self._pool.shutdown()


class Site(Process):
    """`dtz serve`."""

    def __init__(self, data_dir, *options, dtz=SEEDED_DTZ, is_first_start=False, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        command = [*dtz, "serve", "--port", str(self.port), *options]
        super().__init__(
            command, site_environment(data_dir, **settings), Path(data_dir) / "site.log", "Its data is in"
        )
        self.backstage = Backstage(self.environment)
        self._database = Path(data_dir) / "dtz.sqlite3"
        self._skips_migrating = not is_first_start and dtz is SEEDED_DTZ and "DATABASE_URL" not in settings

    def make_database(self):
        if self._skips_migrating and not self._database.exists():
            self._database.touch(0o600)
            self._database.write_bytes(empty_database())

    def __enter__(self):
        self.make_database()
        return self.start()

    def __exit__(self, *exception):
        self.backstage.close()
        if self.running.poll() is None:
            self.stop()


def run_dtz(environment, *arguments, input=""):
    return subprocess.run(
        [*DTZ, *map(str, arguments)],
        env=environment,
        input=input,
        capture_output=True,
        text=True,
        timeout=120,
    )


def empty_database():
    """Migrated once a run, since that is half of the time that a site takes to start."""
    with (run_folder() / "empty.sqlite3").open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not file.seek(0, os.SEEK_END):
            with TemporaryDirectory() as folder:
                run_dtz(site_environment(folder), "migrate").check_returncode()
                file.write((Path(folder) / "dtz.sqlite3").read_bytes())
        file.seek(0)
        return file.read()


@cache
def run_folder():
    """Processes that are started afterwards share it."""
    if "TEST_RUN_FOLDER" not in os.environ:
        os.environ["TEST_RUN_FOLDER"] = folder = mkdtemp(prefix="dtz-run-")
        atexit.register(shutil.rmtree, folder)
    return Path(os.environ["TEST_RUN_FOLDER"])
