"""Runs a command with the package mirror that is set for uv or for pip, in the variables that uv reads."""

import configparser
import os
import sys
import tomllib
from pathlib import Path

_CONFIG_HOME = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
_SYSTEM_FOLDERS = [*map(Path, os.environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(":")), Path("/etc")]
_PIP_TO_UV = {"index-url": "UV_DEFAULT_INDEX", "trusted-host": "UV_INSECURE_HOST", "cert": "SSL_CERT_FILE"}


def environment() -> dict[str, str]:
    """uv's own settings win over pip's."""
    pip = _pip_settings()
    found = {variable: " ".join(pip[name].split()) for name, variable in _PIP_TO_UV.items() if pip.get(name)}
    if index := _uv_index():
        found["UV_DEFAULT_INDEX"] = index
    return found | {name: value for name, value in os.environ.items() if value or name not in found}


def _uv_index() -> str:
    if index := os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL"):
        return index
    usual = [folder / "uv/uv.toml" for folder in (_CONFIG_HOME, *_SYSTEM_FOLDERS)]
    chosen = os.environ.get("UV_CONFIG_FILE")
    for path in filter(os.path.isfile, [Path(chosen)] if chosen else usual):
        config = tomllib.loads(path.read_text())
        defaults = [each["url"] for each in config.get("index", []) if each.get("default")]
        for index in (*defaults, config.get("index-url"), config.get("pip", {}).get("index-url")):
            if index:
                return str(index)
    return ""


def _pip_settings() -> dict[str, str]:
    """From the places that pip reads, in its order: the later wins."""
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    files = [
        *(folder / "pip/pip.conf" for folder in _SYSTEM_FOLDERS[:-1]),
        Path("/etc/pip.conf"),
        Path("/Library/Application Support/pip/pip.conf"),
        Path.home() / ".pip/pip.conf",
        _CONFIG_HOME / "pip/pip.conf",
        Path.home() / "Library/Application Support/pip/pip.conf",
        Path(chosen),
    ]
    config = configparser.RawConfigParser()
    config.read([] if chosen == os.devnull else files)
    sections = [config[name] for name in ("global", "install") if name in config]
    settings = {name.replace("_", "-"): value for section in sections for name, value in section.items()}
    for name in _PIP_TO_UV:
        settings[name] = os.environ.get(f"PIP_{name.upper().replace('-', '_')}") or settings.get(name, "")
    return settings


if __name__ == "__main__":
    try:
        os.execvpe(sys.argv[1], sys.argv[1:], environment())
    except (configparser.Error, tomllib.TOMLDecodeError) as error:
        sys.exit(f"pip 或 uv 的配置文件有错。The settings of pip or uv can't be read: {error}")
