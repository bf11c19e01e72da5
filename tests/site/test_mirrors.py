"""scripts/install, for someone who can reach a mirror and nothing else."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import urlretrieve

import pytest

import install_uv
from tests.support.ports import free_port

pytestmark = [pytest.mark.slow, pytest.mark.tooling]

ROOT = Path(__file__).parents[2]
# A project as small as can be, with the real lock's versions of uv and the build backend.
PROJECT = """
[project]
name = "dtz"
version = "0"
requires-python = ">=3.11"
dependencies = ["segno"]
[dependency-groups]
installer = ["uv"]
build = ["editables", "hatchling"]
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[tool.hatch.build.targets.wheel]
only-include = ["scripts"]
"""
MIRROR = "https://mirror.example.com/simple"


def bare_environment(home, **settings):
    return {"PATH": "/usr/bin:/bin", "HOME": str(home), "XDG_CONFIG_DIRS": str(home / "etc"), **settings}


@pytest.mark.parametrize(
    ("files", "variables"),
    [
        ({".pip/pip.conf": f"[global]\nindex-url = {MIRROR}"}, {}),
        (
            {
                "etc/pip/pip.conf": "[global]\nindex-url=x",
                ".config/pip/pip.conf": f"[global]\nindex_url={MIRROR}",
            },
            {},
        ),
        ({".pip/pip.conf": f"[install]\nindex-url = {MIRROR}\n[global]\nindex-url = x"}, {}),
        ({".pip/pip.conf": "[global]\nindex-url = x"}, {"PIP_INDEX_URL": MIRROR}),
        ({".config/uv/uv.toml": f'[[index]]\nurl = "{MIRROR}"\ndefault = true'}, {"PIP_INDEX_URL": "x"}),
        ({".config/uv/uv.toml": f'[pip]\nindex-url = "{MIRROR}"'}, {}),
        ({".config/uv/uv.toml": 'index-url = "x"'}, {"UV_INDEX_URL": MIRROR}),
        ({}, {"UV_DEFAULT_INDEX": MIRROR, "PIP_INDEX_URL": "x"}),
    ],
)
def test_each_way_to_set_a_mirror(tmp_path, files, variables):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    command = [sys.executable, ROOT / "scripts/mirror.py", "printenv", "UV_DEFAULT_INDEX"]
    assert (
        subprocess.check_output(command, env=bare_environment(tmp_path, **variables), text=True)
        == f"{MIRROR}\n"
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    shutil.copy(ROOT / "uv.lock", folder)
    (folder / "pyproject.toml").write_text(PROJECT)
    subprocess.run([ROOT / "scripts/uv", "lock", "--quiet"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def mirror(project, tmp_path_factory):
    """Plain HTML listings with no hashes, as the simplest mirrors have."""
    folder = tmp_path_factory.mktemp("mirror")
    for package in tomllib.loads((project / "uv.lock").read_text())["package"]:
        for wheel in package.get("wheels", ()):
            name = wheel["url"].rpartition("/")[2]
            if name.endswith("-any.whl") or name == install_uv.locked_wheel()[0]:
                (folder / package["name"]).mkdir()
                urlretrieve(wheel["url"], folder / package["name"] / name)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def install(project, home, index):
    """Every request that is not for loopback goes to a proxy that is not there."""
    (home / "bin").mkdir(exist_ok=True)
    if not (home / "bin/python3").exists():
        (home / "bin/python3").symlink_to(os.path.realpath(sys.executable))
    cut_off = {"https_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": "127.0.0.1"}
    environment = bare_environment(
        home, PIP_INDEX_URL=index, UV_PROJECT_ENVIRONMENT=str(home / "venv"), **cut_off
    )
    environment["PATH"] = f"{home}/bin:{environment['PATH']}"
    return subprocess.run([project / "scripts/install"], env=environment, capture_output=True, text=True)


def test_everything_comes_from_the_mirror_and_a_later_start_needs_no_network(project, mirror, tmp_path):
    for index in (mirror[1], f"http://127.0.0.1:{free_port()}/"):
        result = install(project, tmp_path, index)
        assert result.returncode == 0, result.stderr
    assert (tmp_path / "venv/bin/segno").exists()


@pytest.mark.parametrize("package", ["uv", "segno", "hatchling"])
def test_a_file_that_the_mirror_changed_is_refused(project, mirror, tmp_path, package):
    shutil.rmtree(project / ".tools", ignore_errors=True)
    (wheel,) = (mirror[0] / package).iterdir()
    sound = wheel.read_bytes()
    # The date of its first file: the wheel still unpacks.
    wheel.write_bytes(changed := sound[:10] + bytes([sound[10] ^ 1]) + sound[11:])
    try:
        result = install(project, tmp_path, mirror[1])
    finally:
        wheel.write_bytes(sound)
    cause = "its hash is not the one" if package == "uv" else hashlib.sha256(changed).hexdigest()
    assert (result.returncode != 0, cause in result.stderr) == (True, True), result.stderr
