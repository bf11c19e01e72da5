"""Running programs and writing files."""

import os
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from .words import Stop, say

SOURCE = Path(__file__).resolve().parents[2]
_MOST_DETAIL = 2000
_APT_PATIENCE_SECONDS = 900


def attempt(*command: str | Path, env: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, env=env, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False
    )


def run(*command: str | Path) -> str:
    return _output_of(attempt(*command))


def _output_of(result: subprocess.CompletedProcess[str]) -> str:
    if result.returncode:
        typed, said = shlex.join(map(str, result.args)), (result.stdout + result.stderr)[-_MOST_DETAIL:]
        raise Stop(f"这条命令失败了：{typed}", f"This command failed: {typed}", said)
    return result.stdout


def apt_get(*arguments: str) -> None:
    """Waits while a new server updates itself. `DPkg::Lock::Timeout` would cover only one of apt's locks."""
    command = "apt-get", "--yes", *arguments
    unattended = os.environ | {"DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C"}
    deadline, has_said = time.monotonic() + _APT_PATIENCE_SECONDS, False
    while "Could not get lock" in (result := attempt(*command, env=unattended)).stderr:
        if time.monotonic() > deadline:
            raise Stop(
                "系统还在自动更新。请过一会儿再运行这条命令。",
                "The system is still updating itself. Run this command again later.",
                result.stderr,
            )
        if not has_said:
            say("系统正在自动更新，等它完成……", "The system is updating itself. Waiting for that...")
        has_said = True
        time.sleep(2)
    _output_of(result)


def unit_property(unit: str, name: str) -> str:
    return run("systemctl", "show", "--value", "--property", name, unit).strip()


def is_active(unit: str) -> bool:
    return unit_property(unit, "ActiveState") == "active"


def log_of(unit: str, since: float) -> list[str]:
    return run("journalctl", "--unit", unit, "--since", f"@{since:.3f}", "--output", "cat").splitlines()


class Files:
    """Writes files whole or not at all, and remembers what they replaced."""

    def __init__(self) -> None:
        self._replaced: dict[Path, tuple[bytes | None, int, str]] = {}

    def put(self, path: Path, content: bytes | None, mode: int = 0o644, group: str = "root") -> None:
        """With no content, removes it."""
        old = path.read_bytes() if path.exists() else None
        if old != content:
            self._replaced.setdefault(path, (old, mode, group))
            _write(path, content, mode, group)

    def changed(self, *paths: Path) -> bool:
        return any(path in self._replaced for path in paths)

    def put_back(self) -> None:
        for path, old in self._replaced.items():
            _write(path, *old)


def _write(path: Path, content: bytes | None, mode: int, group: str) -> None:
    if content is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".dtz-", delete=False) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft)
    shutil.chown(draft.name, group=group)
    os.chmod(draft.name, mode)
    os.replace(draft.name, path)
