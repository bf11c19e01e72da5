"""Other machines, on loopback: real S3 and WebDAV servers, and a listener for alerts and pings."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from . import programs
from .ports import free_port
from .site import Process

# As they are issued: a mail address, and a secret with characters that mean something in an address.
ACCOUNTS = {"webdav": ("aunt@example.com", "s3c/r#t?@1"), "s3": ("LTAIkey", "s3c/r+t9Zq")}


class StorageServer(Process):
    """Needs rclone 1.65. `place` is its address without the account, and `files` where its copies lie."""

    def __init__(self, folder, kind):
        port, (self.account, self.secret) = free_port(), ACCOUNTS[kind]
        self.files = folder / "served/family/打筒子"
        self.files.parent.mkdir(parents=True)
        options, self.place = {
            "webdav": (
                ["--user", self.account, "--pass", self.secret, "--baseurl", "/dav"],
                f"http://127.0.0.1:{port}/dav/family/打筒子",
            ),
            "s3": (
                ["--auth-key", f"{self.account},{self.secret}"],
                f"s3+http://127.0.0.1:{port}/family/打筒子",
            ),
        }[kind]
        self.address = self.place.replace("://", f"://{self.account}:{self.secret}@")
        serve = [programs.find("rclone"), "serve", kind, folder / "served", "--addr", f"127.0.0.1:{port}"]
        command = [*serve, "--dir-cache-time", "0s", *options]
        super().__init__(command, {"HOME": str(folder)}, folder / "rclone.log", f"127.0.0.1:{port}")


class Listener(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Hears)
        self.alerts, self.pings, self.status = [], 0, 200
        self.may_answer = threading.Event()
        self.may_answer.set()
        self.url = f"json://127.0.0.1:{self.server_port}/t0ken"
        self.ping_url = f"http://127.0.0.1:{self.server_port}/ping"


class _Hears(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.pings += 1
        self._answer()

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.may_answer.wait(60)
        if self.server.status == 200:
            self.server.alerts.append(f"{sent['title']}\n{sent['message']}")
        self._answer()

    def _answer(self):
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def listening():
    with Listener() as listener:
        threading.Thread(target=listener.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield listener
        finally:
            listener.may_answer.set()
            listener.shutdown()
