"""Whether the ports are free, and the name leads here."""

import re
import secrets
import select
import socket
from collections.abc import Collection, Iterable

from .machine import run
from .words import Stop

_PATIENCE_SECONDS = 8


def require_free(ports: Iterable[int], our_pids: Collection[str]) -> None:
    for port in ports:
        for line in run(
            "ss", "--no-header", "--listening", "--tcp", "--processes", f"sport = :{port}"
        ).splitlines():
            holders = re.findall(r'\("(.*?)",pid=(\d+)', line) or [("?", "?")]
            if not any(pid in our_pids for _program, pid in holders):
                holder = "{} (pid {})".format(*holders[-1])
                raise Stop(
                    f"端口 {port} 被 {holder} 占用。请停掉它。如果是 80 或 443，"
                    "也可以用 --port 换端口，并用 --certificate 和 --key 提供自己的证书。",
                    f"Port {port} is taken by {holder}. Stop it. If it is 80 or 443, you can instead "
                    "choose another with --port, and bring your own --certificate and --key.",
                )


def addresses_of(name: str) -> list[str]:
    try:
        return sorted({str(each[4][0]) for each in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)})
    except socket.gaierror as fault:
        raise Stop(
            f"域名 {name} 解析不到地址。请在域名服务商那里添加一条指向本机公网 IP 的 A 记录，过几分钟再试。",
            f"{name} has no address. At your registrar, add an A record with this server's public IP "
            "address, and try again in a few minutes.",
            str(fault),
        ) from None


def require_leading_here(name: str, ports: Iterable[int]) -> None:
    """By calling it: a cloud server's public address is on none of its network cards."""
    for address in addresses_of(name):
        for port in ports:
            if fault := _fault_calling_ourselves(address, port):
                raise Stop(
                    f"域名 {name} 指向 {address}，但从它的 {port} 端口连不到本机。"
                    f"如果这不是本机的公网 IP，请改域名解析；如果是，请在安全组和防火墙里放行 TCP {port}。"
                    "确定外面连得上的话，加 --skip-name-check。",
                    f"{name} leads to {address}, whose port {port} does not reach this machine. "
                    "If that is not this server's public address, correct the DNS record. "
                    f"If it is, open TCP {port} in the security group and the firewall. "
                    "If you know that it works from outside, add --skip-name-check.",
                    fault,
                )


def _fault_calling_ourselves(address: str, port: int) -> str:
    family, token = socket.AF_INET6 if ":" in address else socket.AF_INET, secrets.token_bytes(16)
    try:
        with (
            socket.create_server(("", port), family=family) as listener,
            socket.create_connection((address, port), _PATIENCE_SECONDS) as caller,
        ):
            # Visitors may be calling too. Each caller is told the token, and ours must hear it.
            while listener in (ready := select.select([listener, caller], [], [], _PATIENCE_SECONDS)[0]):
                with listener.accept()[0] as answerer:
                    answerer.send(token)
            return "" if ready and caller.recv(len(token)) == token else "Another machine answered."
    except OSError as fault:
        return str(fault)
