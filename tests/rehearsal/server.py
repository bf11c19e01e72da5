"""A fresh Debian in a container, with systemd running, and pebble as its only certificate authority."""

import json
import os
import shutil
import signal
import ssl
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.elsewhere import listening
from tests.support.ports import free_port
from tests.support.services import make_certificate
from tests.support.site import Process, wait_until
from tests.support.sockets import fetch

SOURCE = Path(__file__).parents[2]
NAME, SECOND_NAME, ELSEWHERE, UNKNOWN_TO_THE_AUTHORITY = (
    "dtz.test",
    "new.test",
    "elsewhere.test",
    "hidden.test",
)
_OWN_ADDRESS = "10.0.2.100"
# Nothing answers at slirp's gateway.
_HOSTS = f"127.0.0.1 localhost\n{_OWN_ADDRESS} {NAME} {SECOND_NAME}\n10.0.2.2 {ELSEWHERE}\n"
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


class Server:
    def __init__(self, folder, untouched, stack):
        self.folder, self.root, self.untouched, self.stack = folder, folder / "root", untouched, stack
        self.tls = ssl.create_default_context()
        self.owners_phone = stack.enter_context(listening())

    def lay_out(self):
        """A fresh system's files."""
        shutil.rmtree(self.root, ignore_errors=True)
        subprocess.run(["cp", "--archive", self.untouched, self.root], check=True)
        self.write("/etc/hosts", f"{_HOSTS}{_OWN_ADDRESS} {UNKNOWN_TO_THE_AUTHORITY}\n127.0.1.1 rented\n")
        self.write("/etc/hostname", "rented\n")
        self.write("/etc/resolv.conf", "nameserver 10.0.2.3\n")
        # The server trusts what this machine does, in case packages come through a proxy.
        extra_roots = "/usr/local/share/ca-certificates"
        shutil.copytree(extra_roots, self.path(extra_roots), dirs_exist_ok=True)
        self.write("/etc/pip.conf", "[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n")

    def rent(self):
        self.lay_out()
        self.copy_source("/root/dtz")
        self.boot()
        wait_until(lambda: "starting" not in self.run("systemctl is-system-running || true"))
        self.use_new_authority(certificate_seconds=90 * 24 * 3600)

    def destroy(self):
        self.container.stop(signal.SIGTERM)
        shutil.rmtree(self.root)

    def path(self, inside):
        return self.root / inside.lstrip("/")

    def write(self, inside, text):
        self.path(inside).parent.mkdir(parents=True, exist_ok=True)
        self.path(inside).write_text(text)

    def start(self, command, ready, stop=signal.SIGTERM):
        process = Process(command, {"PATH": _PATH}, self.folder / f"{command[0]}-{free_port()}.log", ready)
        process.launch()
        self.stack.callback(process.stop, stop)
        process.wait_until_ready()
        return process

    def boot(self):
        options = "--boot", "--register=no", "--keep-unit", "--resolv-conf=off", "--link-journal=no"
        container = self.start(["systemd-nspawn", *options, "--directory", self.root], "login:")
        (init,) = container.children()
        self.log_in = f"nsenter --all --target {init} env -i -C /root HOME=/root PATH={_PATH} bash".split()
        self.container = container

    def run(self, script, typed="", status=0):
        result = subprocess.run(
            [*self.log_in, "-ec", script],
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=1200,
        )
        with (self.folder / "transcript.log").open("a") as transcript:
            transcript.write(f"\n# {script}\n{result.stdout}")
        assert result.returncode == status, f"{script} ended with {result.returncode}:\n{result.stdout}"
        return result.stdout

    def trust(self, certificate):
        self.write(f"/usr/local/share/ca-certificates/rehearsal-{free_port()}.crt", certificate)
        self.run("update-ca-certificates")
        self.tls.load_verify_locations(cadata=certificate)

    def use_new_authority(self, certificate_seconds):
        """As Caddy's only issuer, so that it has no public one to fall back on."""
        port, management = free_port(), free_port()
        certificate, key = make_certificate(self.folder)
        config = {
            "listenAddress": f"127.0.0.1:{port}",
            "managementListenAddress": f"127.0.0.1:{management}",
            "certificate": str(certificate),
            "privateKey": str(key),
            "httpPort": 80,
            "tlsPort": 443,
            "certificateValidityPeriod": certificate_seconds,
        }
        (self.folder / "pebble.json").write_text(json.dumps({"pebble": config}))
        steady = "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"
        self.start(["env", *steady, "pebble", "-config", self.folder / "pebble.json"], "ACME directory")
        self.trust(certificate.read_text())
        self.trust(fetch(f"https://localhost:{management}/roots/0", context=self.tls)[1])
        issuer = f"cert_issuer acme {{\n dir https://localhost:{port}/dir\n}}\nrenew_interval 5s\n"
        self.write("/etc/caddy/options/pebble", issuer)

    def copy_source(self, inside):
        listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        for name in subprocess.check_output(listing, cwd=SOURCE, text=True).split("\0")[:-1]:
            self.path(f"{inside}/{name}").parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, self.path(f"{inside}/{name}"))


@contextmanager
def server_to_rent(folder, suite):
    outside = "nsenter", f"--net=/proc/{os.getpid()}/fd/3"
    folder.mkdir(parents=True, exist_ok=True)
    untouched = folder / suite
    if not untouched.exists():
        packages = "--include=systemd,systemd-sysv,dbus,ca-certificates,sudo"
        subprocess.run([*outside, "debootstrap", packages, suite, folder / "draft"], check=True)
        (folder / "draft").rename(untouched)
    with ExitStack() as stack:
        server = Server(folder, untouched, stack)
        for log in folder.glob("*.log"):
            log.unlink()
        slirp = "slirp4netns", "--configure", "--disable-host-loopback", str(os.getpid()), "tap0"
        server.start([*outside, *slirp], "received tapfd")
        (folder / "hosts").write_text(f"{_HOSTS}10.0.2.2 {UNKNOWN_TO_THE_AUTHORITY}\n")
        subprocess.run(["mount", "--bind", folder / "hosts", "/etc/hosts"], check=True)
        yield server
