"""WebKit and Firefox at a phone's size, through Selenium. Playwright drives only its own builds of them."""

import json
import os
import re
import signal
import socket
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.command import Command
from selenium.webdriver.webkitgtk.service import Service
from websockets.sync.client import connect

from . import programs
from .browsing import PHONE
from .site import Process

os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")

_LOGGED_FAULT = re.compile(r"^JavaScript error: http.*", re.M)
_WATCH = """
const note = (fault) => (sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault}\\n`);
addEventListener("error", (event) => note(`${event.filename}:${event.lineno}: ${event.message}`));
addEventListener("unhandledrejection", (event) => note(event.reason));
addEventListener("securitypolicyviolation", (event) => note(event.violatedDirective));
"""
_FIREFOX_PREFERENCES = {
    # With no sound card, a page's audio would never start.
    "media.cubeb.force_mock_context": True,
    "marionette.port": 0,
    "intl.accept_languages": "zh-CN",
    "devtools.console.stdout.content": True,
    # The site is at an address, and whatever Firefox would call by itself is at a name.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


class Phone:
    """`driver` is Selenium's."""

    def __init__(self, driver, log):
        self.driver, self._log, self._read = driver, log, 0

    def visit(self, url, path, session=None):
        if session:
            # A cookie can be set only from a page of its site.
            self.driver.get(f"{url}/leaderboard/")
            self.driver.add_cookie({"name": "sessionid", "value": session})
        self.driver.get(url + path)
        self.driver.execute_script(_WATCH)

    def back(self):
        self.driver.back()
        self.driver.execute_script(_WATCH)

    def screenshot(self, path):
        Path(path).write_bytes(self.driver.get_screenshot_as_png())

    def new_faults(self):
        """Uncaught errors and breaches of the content security policy.

        Only Firefox's log has those of a page that is still loading: WebKit logs none under automation.
        """
        noted = self.driver.execute_script(
            "const { faults } = sessionStorage; delete sessionStorage.faults; return faults ?? ''"
        )
        logged = _LOGGED_FAULT.findall(self._log.read_text(errors="replace"))
        seen, self._read = self._read, len(logged)
        return noted.splitlines() + logged[seen:]


@contextmanager
def launch(engine):
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }
        log = home / "browser.log"
        driver = ENGINES[engine](stack, environment, log)
        stack.callback(driver.quit)
        yield Phone(driver, log)


def _start(stack, command, environment, log, ready):
    """Returns what the group in `ready` matched."""
    process = Process(command, environment, log, ready)
    process.launch()
    stack.callback(process.stop, signal.SIGTERM)
    process.wait_until_ready()
    return re.search(ready, process.output())[1]


def _webkit(stack, environment, log):
    path, xvfb = programs.find("WebKitWebDriver"), programs.find("Xvfb")
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    display = _start(stack, command, environment, log.with_name("xvfb.log"), r"(?m)^(\d+)\n")
    environment = {**environment, "DISPLAY": f":{display}"}
    # The toolbar would keep the window wider than a phone. Zooming instead makes WebDriver's clicks miss.
    style = log.parent / ".config/gtk-3.0/gtk.css"
    style.parent.mkdir(parents=True)
    style.write_text("* { min-width: 0; padding: 0; margin: 0; border-width: 0; }")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = programs.find(
        "MiniBrowser", *map(str, Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser"))
    )
    options.add_argument("--automation")
    driver = webdriver.WebKitGTK(options, Service(path, log_output=str(log), env=environment))
    toolbar = driver.get_window_size()["height"] - driver.execute_script("return innerHeight")
    driver.set_window_size(PHONE[0], PHONE[1] + toolbar)
    return driver


def _firefox(stack, environment, log):
    path, profile = programs.find("firefox-esr", "firefox"), log.with_name("profile")
    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--profile", profile, "--marionette", "--remote-debugging-port=0"]
    port = _start(stack, command, environment, log, r"Marionette\s+INFO\s+Listening on port (\d+)\n")
    options = webdriver.FirefoxOptions()
    options.web_socket_url = True
    driver = webdriver.Remote(_Marionette(int(port)), options=options)
    # The window is never as narrow as a phone, and only BiDi can make the page narrower than it.
    with connect(driver.capabilities["webSocketUrl"], proxy=None) as bidi:
        size = {"context": driver.current_window_handle, "viewport": {"width": PHONE[0], "height": PHONE[1]}}
        bidi.send(json.dumps({"id": 1, "method": "browsingContext.setViewport", "params": size}))
        assert json.loads(bidi.recv(30))["type"] == "success"
    return driver


class _Marionette:
    """Firefox's own WebDriver server. geckodriver, which Debian lacks, only puts HTTP in front of it."""

    COMMANDS = {
        Command.NEW_SESSION: "NewSession",
        Command.QUIT: "DeleteSession",
        Command.W3C_GET_CURRENT_WINDOW_HANDLE: "GetWindowHandle",
        Command.GET: "Navigate",
        Command.GO_BACK: "Back",
        Command.ADD_COOKIE: "AddCookie",
        Command.FIND_ELEMENT: "FindElement",
        Command.FIND_ELEMENTS: "FindElements",
        Command.CLICK_ELEMENT: "ElementClick",
        Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
        Command.SCREENSHOT: "TakeScreenshot",
    }

    def __init__(self, port):
        with socket.create_connection(("127.0.0.1", port), timeout=90) as connection:
            self._stream = connection.makefile("rwb")
        self._receive()

    def execute(self, command, parameters):
        if command == Command.NEW_SESSION:
            parameters = parameters["capabilities"]["alwaysMatch"]
        elif command == Command.SCREENSHOT:
            parameters = {"full": False}
        message = json.dumps([0, 0, f"WebDriver:{self.COMMANDS[command]}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        if error:
            return {"status": error["error"], "value": error}
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def close(self):
        self._stream.close()

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))


ENGINES = {"webkit": _webkit, "firefox": _firefox}
