"""Where a site is to be reached."""

import re
from typing import NamedTuple

from .words import Stop

INNER_PORT = 8001
_CADDY_ADMIN_PORT = 2019
# The Fetch standard's "bad ports" above 1023, which browsers refuse to open.
_BARRED_PORTS = {1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6679, 6697, 10080}
_BARRED_PORTS |= {*range(6665, 6670), INNER_PORT, _CADDY_ADMIN_PORT}


class Certificate(NamedTuple):
    chain: bytes
    key: bytes


class Site(NamedTuple):
    name: str
    port: int
    own_certificate: Certificate | None

    @property
    def url(self) -> str:
        return f"https://{self.name}:{self.port}".removesuffix(":443")

    @property
    def needs_port_80(self) -> bool:
        """For the authority's visit, or to lead a name typed without https to the site."""
        return self.own_certificate is None or self.port == 443

    @property
    def ports(self) -> list[int]:
        return [80, self.port] if self.needs_port_80 else [self.port]


def host_name(typed: str) -> str:
    try:
        name = typed.strip().lower().removeprefix("https://").rstrip("/.").encode("idna").decode()
    except UnicodeError:
        name = ""
    label = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
    if len(name) > 253 or not re.fullmatch(rf"(?:{label}\.)+(?=[a-z]){label}", name):
        raise Stop(
            f"{typed!r} 不是域名。请写成 dtz.example.com 这样；不能用 IP 地址，端口用 --port 指定。",
            f"{typed!r} is not a host name such as dtz.example.com. "
            "An IP address won't do; a port goes in --port.",
        )
    return name


def port_number(typed: str) -> int:
    port = int(typed) if re.fullmatch(r"[0-9]{1,5}", typed) else 0
    if port != 443 and (not 1024 <= port <= 65535 or port in _BARRED_PORTS):
        raise Stop(
            f"不能用端口 {typed!r}。"
            "请用 443，或 1024 到 65535 之间浏览器肯打开、dtz 自己不用的端口，如 8443。",
            f"Port {typed!r} won't do. Use 443, or one from 1024 to 65535 that browsers will open "
            "and dtz does not use itself, such as 8443.",
        )
    return port
