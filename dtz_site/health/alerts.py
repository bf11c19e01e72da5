"""The ways to reach the owner: the addresses that alerts go to, and an outside monitor's."""

import hashlib
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import httpx
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble, console, environment, errands
from dtz_site.notebook import Chore, Setting

from . import messenger
from .findings import Finding, Level

MOST_CHANNELS, LONGEST_URL = 10, 1000
_SEND_SECONDS, _PING_SECONDS = 25, 10
# A comma inside an address, as between a mail's recipients, stays.
_BETWEEN_URLS = re.compile(r"[\s,，]+(?=[\w+.-]+://)")
_SERVICES = {
    "schan": "Server酱",
    "wecombot": "企业微信",
    "dingtalk": "钉钉",
    "feishu": "飞书",
    "barks": "Bark",
}


class Channel(NamedTuple):
    url: str
    """It holds a token, so it is never shown or logged."""

    @property
    def key(self) -> str:
        return hashlib.sha256(self.url.encode()).hexdigest()[:12]

    @property
    def name(self) -> str:
        scheme = self.url.partition("://")[0]
        return f"{_SERVICES.get(scheme, scheme.upper())} #{self.key[:4]}"

    @property
    def delivery(self) -> Chore:
        return Chore(f"alert-{self.key}")

    def is_understood(self) -> bool:
        return len(self.url) <= LONGEST_URL and errands.run(messenger.understands, self.url, seconds=60)

    def send(self, title: str, body: str) -> None:
        try:
            if not errands.run(messenger.deliver, self.url, title, body, seconds=_SEND_SECONDS):
                raise Trouble(_("The service did not take the message. Check the address and its token."))
        except Trouble as trouble:
            self.delivery.failed(trouble)
            raise
        self.delivery.succeeded()


def channels_in(urls: str) -> list[Channel]:
    return [Channel(url) for url in dict.fromkeys(_BETWEEN_URLS.split(urls.strip(" \r\n,，"))) if url]


def channels() -> list[Channel]:
    return channels_in(Setting.ALERT_URLS.get())


def language() -> str:
    return console.ENGLISH if Setting.ALERT_LANGUAGE.get().lower() == "en" else console.CHINESE


def signed(lines: Iterable[str]) -> str:
    address = settings.PUBLIC_URL or settings.LAN_URL
    return "\n\n".join([*lines, *([f"{address}/admin/"] if address else [])])


def send_trials(to: list[Channel]) -> list[Finding]:
    title = console.in_language(language(), _("打筒子: a test message"))
    body = signed(
        [console.in_language(language(), _("If the site is in trouble, you will hear of it here."))]
    )

    def failure_of(channel: Channel) -> Trouble | None:
        try:
            channel.send(title, body)
        except Trouble as trouble:
            return trouble
        return None

    with ThreadPoolExecutor(MOST_CHANNELS) as threads:
        failures = list(threads.map(failure_of, to))
    return [
        Finding(Level.FAIL, "alerts", f"{channel.name}: {failure}")
        if failure
        else Finding(
            Level.OK, "alerts", _("%s took a test message. Look for it on your phone.") % channel.name
        )
        for channel, failure in zip(to, failures, strict=True)
    ]


def ping(url: str) -> None:
    try:
        with httpx.stream("GET", url, timeout=_PING_SECONDS, follow_redirects=True) as answer:
            answer.raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL, ValueError):
        raise Trouble(_("The monitor did not take the ping. Check its address.")) from None


def finding() -> Finding:
    if not channels():
        text = _("Nobody is told when a backup fails or the site stops. You would learn of it too late.")
        return Finding(Level.RISK, "alerts", str(text), str(_("Set up alerts in the admin.")))
    if failing := [channel.name for channel in channels() if channel.delivery.failure()]:
        text = format_lazy(_("The last message to {names} did not get through."), names=", ".join(failing))
        return Finding(Level.WARN, "alerts", str(text), str(_("Send a test message, and check the address.")))
    return Finding(Level.OK, "alerts", str(_("You will be told when something goes wrong.")))


def check_environment() -> None:
    environment.url(Setting.MONITOR_URL, ("http", "https"), "https://monitor.example.com/ping/1234")
    environment.choice(Setting.ALERT_LANGUAGE, ("zh", "en"), "zh")
    fixed = channels_in(environment.text(Setting.ALERT_URLS))
    if len(fixed) > MOST_CHANNELS:
        raise ImproperlyConfigured(f"{Setting.ALERT_URLS} may hold {MOST_CHANNELS} addresses at most")
    for number, channel in enumerate(fixed, 1):
        if not channel.is_understood():
            raise ImproperlyConfigured(f"{Setting.ALERT_URLS}: Apprise does not understand address {number}")
