"""Puts uv into FOLDER/bin with nothing but the standard library: Debian's Python has neither pip nor venv."""

import hashlib
import html
import http.client
import io
import os
import platform
import re
import ssl
import sys
import tomllib
import urllib.request
import zipfile
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

LOCK = Path(__file__).parents[1] / "uv.lock"


def locked_wheel() -> tuple[str, str]:
    """The name and the hash of the one for this machine."""
    linux = "manylinux" if platform.libc_ver()[0] == "glibc" else "musllinux"
    tags = "macosx" if sys.platform == "darwin" else linux, platform.machine().lower()
    (uv,) = (package for package in tomllib.loads(LOCK.read_text())["package"] if package["name"] == "uv")
    for wheel in uv["wheels"]:
        name = wheel["url"].rpartition("/")[2]
        if all(tag in name for tag in tags):
            return name, wheel["hash"].removeprefix("sha256:")
    sys.exit("There is no uv for this machine. Install uv yourself, then run this again.")


def download(index: str, name: str) -> bytes:
    parts, passwords = urlsplit(index), urllib.request.HTTPPasswordMgrWithPriorAuth()
    origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    if parts.username:
        account = unquote(parts.username), unquote(parts.password or "")
        passwords.add_password(None, origin, *account, is_authenticated=True)
    opener = urllib.request.build_opener(urllib.request.HTTPBasicAuthHandler(passwords))
    # As HTML, which is all that some mirrors serve.
    with opener.open(f"{origin}{parts.path.rstrip('/')}/uv/", timeout=120) as listing:
        link = re.search(rf"""href=["']([^"']*{re.escape(name)})["'#?]""", listing.read().decode())
    if not link:
        raise OSError(f"{origin} does not have {name}")
    with opener.open(urljoin(listing.url, html.unescape(link[1])), timeout=300) as response:
        return bytes(response.read())


def install(folder: Path) -> None:
    name, digest = locked_wheel()
    wheel = download(os.environ.get("UV_DEFAULT_INDEX") or "https://pypi.org/simple", name)
    if hashlib.sha256(wheel).hexdigest() != digest:
        raise OSError("its hash is not the one in uv.lock")
    draft = folder / "bin/uv.new"
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(zipfile.ZipFile(io.BytesIO(wheel)).read(f"uv-{name.split('-')[1]}.data/scripts/uv"))
    draft.chmod(0o755)
    draft.replace(folder / "bin/uv")


def advice_for(error: Exception) -> str:
    if not isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
        return "下载 uv 失败，可以换一个镜像再试。Could not download uv; try another mirror"
    roots = ssl.get_default_verify_paths()
    if roots.cafile or (roots.capath and os.listdir(roots.capath)):
        return "镜像的证书不可信，或者本机日期不对。The mirror's certificate or this machine's date is wrong"
    return (
        "这个 Python 还没有根证书。macOS 上请先运行“应用程序”里 Python 文件夹中的 "
        "Install Certificates.command；Debian 或 Ubuntu 上请运行 apt install ca-certificates。\n"
        "This Python has no root certificates yet. On macOS, run Install Certificates.command, in Python's "
        "folder in Applications; on Debian or Ubuntu, apt install ca-certificates"
    )


if __name__ == "__main__":
    try:
        install(Path(sys.argv[1]))
    except (OSError, ValueError, http.client.HTTPException) as error:
        sys.exit(f"{advice_for(error)}: {error}")
