"""Reading settings from the environment. A bad value stops the start with a message that names it."""

import hashlib
import ipaddress
import os
import re
import secrets
import tempfile
from contextlib import suppress
from email.utils import parseaddr
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import django
from django.core.exceptions import ImproperlyConfigured


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def seconds(name: str, default: float, most: float) -> float:
    try:
        if 0 <= (value := float(text(name) or default)) <= most:
            return value
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be a number of seconds from 0 to {most}, not {text(name)!r}")


def count(name: str, default: int, most: int) -> int:
    typed = text(name) or str(default)
    if typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= most:
        return int(typed)
    raise ImproperlyConfigured(f"{name} must be a whole number from 1 to {most}, not {typed!r}")


def choice(name: str, allowed: tuple[str, ...], default: str) -> str:
    if (value := text(name).lower() or default) not in allowed:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(allowed)}, not {text(name)!r}")
    return value


def networks(name: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    try:
        return [ipaddress.ip_network(each, strict=False) for each in text(name).replace(",", " ").split()]
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} must list addresses or networks, such as 127.0.0.1,10.0.0.0/8"
        ) from None


def url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be an address such as {example}")


def origin(name: str) -> str:
    """A site's address as browsers send it in the Origin header; empty if it is not set."""
    parts = url(name, ("http", "https"), "https://dtz.example.com")
    if parts is None:
        return ""
    if parts.path.strip("/") or parts.query or parts.username:
        raise ImproperlyConfigured(f"{name} must have no path: the site needs the root of its host")
    if not re.fullmatch(r"[\w.:\[\]-]+", parts.netloc) or ".." in parts.netloc:
        raise ImproperlyConfigured(f"{name} must be an address such as https://dtz.example.com")
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.encode('idna').decode().lower().removesuffix(default_port)}"


def is_mail_address(typed: str) -> bool:
    return len(typed) <= 254 and bool(re.fullmatch(r"[\w.+'=-]+@[\w.-]+", typed))


def sender(name: str, account: str, host: str) -> str:
    """QQ and 163 refuse any sender but the account that logged in."""
    if not text(name):
        return account if is_mail_address(account) else f"dtz@{host}"
    if len(text(name)) > 400 or "\n" in text(name) or not is_mail_address(parseaddr(text(name))[1]):
        raise ImproperlyConfigured(f"{name} must be a mail address, such as name@example.com")
    return text(name)


def data_dir() -> Path:
    default = Path(text("XDG_DATA_HOME") or "~/.local/share") / "dtz"
    path = Path(text("DTZ_DATA_DIR") or default).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"DTZ_DATA_DIR: can't create {path}: {error.strerror}") from None
    if not os.access(path, os.W_OK):
        raise ImproperlyConfigured(f"DTZ_DATA_DIR: can't write to {path}")
    return path


def kept_secret(path: Path) -> str:
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            # Linked into place: a crash can't leave half a key, and of two processes starting only one wins.
            os.link(draft.name, path)
    return path.read_text().strip()


def fingerprint(*folders: Path) -> str:
    """Changes whenever a file in them does, or Django, whose admin has files of its own."""
    digest = hashlib.sha256(django.__version__.encode())
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
