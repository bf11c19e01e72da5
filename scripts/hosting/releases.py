"""Each version has a folder of its own, and /opt/dtz is a link to the one in use."""

import hashlib
import os
import shutil
import sys
import tomllib
from pathlib import Path

from .machine import SOURCE, attempt
from .words import Stop, say

LINK, FOLDER = Path("/opt/dtz"), Path("/opt/dtz-releases")
_CONTENTS = ("uv.lock", "dtz_site/**/*", "accounts/**/*", "games/**/*", "templates/**/*", "static/**/*")


def in_use() -> Path | None:
    if LINK.exists() and not LINK.is_symlink():
        raise Stop(
            f"{LINK} 是手工安装的。请先停掉 dtz，把这个文件夹移走，再运行 install。数据和设置会沿用。",
            f"{LINK} was installed by hand. Stop dtz, move that folder away, and run install. "
            "The data and settings carry over.",
        )
    return LINK.resolve() if LINK.exists() else None


def of_this_source() -> Path:
    """Named by its contents too, since most changes leave the version's number alone."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in _CONTENTS for path in SOURCE.glob(pattern)):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(bytes(path.relative_to(SOURCE)) + path.read_bytes())
    version = tomllib.loads((SOURCE / "pyproject.toml").read_text())["project"]["version"]
    return FOLDER / f"{version}-{digest.hexdigest()[:8]}"


def build(release: Path, mirror: str) -> None:
    say(f"正在下载并安装 dtz {release.name}……", f"Downloading and installing dtz {release.name}...")
    shutil.rmtree(release, ignore_errors=True)
    settings = {
        "UV_PROJECT_ENVIRONMENT": str(release),
        # Not one in root's home, which the site's user can't read.
        "UV_PYTHON": sys.executable,
        "UV_LINK_MODE": "copy",
        "UV_NO_DEV": "1",
    } | ({"UV_DEFAULT_INDEX": mirror} if mirror else {})
    # Or uv would reuse the wheel that it built from this folder last time.
    options = "--no-editable", "--reinstall-package", "dtz", "--compile-bytecode"
    result = attempt(SOURCE / "scripts/install", *options, env=os.environ | settings)
    if result.returncode:
        shutil.rmtree(release, ignore_errors=True)
        raise Stop(
            "dtz 没有装上，原因见上。如果是下载失败，请用 --mirror 指定一个镜像，见 docs/guide.zh.md。",
            "dtz was not installed; the cause is above. "
            "If a download failed, give a --mirror: see docs/guide.md.",
            result.stderr,
        )
    os.sync()


def use(release: Path) -> None:
    draft = LINK.with_name(".dtz-link")
    draft.unlink(missing_ok=True)
    draft.symlink_to(release)
    draft.replace(LINK)


def remove_all_but(*kept: Path | None) -> None:
    for release in set(FOLDER.glob("*")) - set(kept):
        shutil.rmtree(release)
