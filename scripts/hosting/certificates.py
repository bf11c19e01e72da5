"""One's own certificate, tried as a phone would try it before anything is changed."""

import ssl
from contextlib import suppress
from pathlib import Path

from .site import Certificate
from .words import Stop

_MOST_BYTES = 100_000


def checked(name: str, chain: Path, key: Path) -> Certificate:
    certificate = Certificate(_read(chain), _read(key))
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        server.load_cert_chain(chain, key, password="")
    except ssl.SSLError as fault:
        raise Stop(
            "证书和私钥不配对、不是 PEM 格式，或私钥设了密码。请下载“Nginx”格式的证书。",
            "The certificate and key are not a pair, are not PEM, or the key has a password.",
            str(fault),
        ) from None
    try:
        _shake_hands(server, name)
    except ssl.SSLCertVerificationError as fault:
        raise Stop(
            f"手机不会接受这张证书。它必须签给 {name}、没有过期、出自受信任的机构，并带完整的证书链。",
            f"Phones would refuse this certificate. It must be for {name}, in date, "
            "from a trusted authority, and with its whole chain.",
            fault.verify_message,
        ) from None
    return certificate


def _read(path: Path) -> bytes:
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        raise Stop(f"{path} 不存在，或超过 100 KB。", f"{path} is not a file of at most 100 KB.")
    return path.read_bytes()


def _shake_hands(server: ssl.SSLContext, name: str) -> None:
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    visitor = ssl.create_default_context().wrap_bio(down, up, server_hostname=name)
    for side in [visitor, server.wrap_bio(up, down, server_side=True)] * 3:
        with suppress(ssl.SSLWantReadError):
            side.do_handshake()
