import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.support import programs
from tests.support.site import Site
from tests.support.sockets import Client, fetch, play_to_the_end

pytestmark = [pytest.mark.slow, pytest.mark.tooling]

PACKAGES = ("dtz_site", "accounts", "games")


def uv(root, *arguments, **options):
    command = [root / "scripts/uv", "--quiet", *arguments]
    return subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE, **options).stdout


def a_wheel_on_the_lowest_versions_that_it_allows(root, venv):
    uv(root, "build", "--out-dir", venv.parent)
    lowest = ["--resolution", "lowest-direct", "--requirements", root / "pyproject.toml"]
    uv(root, "pip", "install", "--python", venv, *lowest, *venv.parent.glob("*.whl"))


def pip_from_git_on_the_newest(root, venv):
    """Of the last commit. pip only builds dtz: uv has fetched the rest, which is much quicker."""
    programs.find("git")
    uv(root, "pip", "install", "--python", venv, "pip", "--requirements", root / "pyproject.toml")
    subprocess.run([venv / "bin/pip", "install", "--quiet", f"git+{root.as_uri()}"], check=True)


@pytest.mark.parametrize(
    "install", [a_wheel_on_the_lowest_versions_that_it_allows, pip_from_git_on_the_newest]
)
def test_an_installed_dtz_plays_a_match(request, tmp_path, install):
    root, venv = request.config.rootpath, tmp_path / "venv"
    uv(root, "venv", "--python", sys.executable, venv)
    install(root, venv)
    version = tomllib.loads((root / "pyproject.toml").read_text())["project"]["version"]
    assert subprocess.check_output([venv / "bin/dtz", "--version"], text=True) == f"dtz {version}\n"
    with Site(tmp_path, dtz=[venv / "bin/dtz"]) as site:
        number, (session,) = site.backstage.start_match(["甲", "hard"], max_deals=1)
        page = fetch(f"{site.url}/r/{number}/", session)[1]
        assert "您先出" in page
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page + fetch(f"{site.url}/admin/login/")[1])
        assert len(assets) > 10
        assert {fetch(site.url + asset)[0] for asset in assets} == {200}
        with Client(site.url, number, session) as client:
            play_to_the_end(client)
    assert "Traceback" not in site.output()


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("system", ["manylinux_2_28", "apple-darwin"])
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_each_platform_that_the_readme_promises_needs_no_compiler(
    request, tmp_path, processor, system, python
):
    root = request.config.rootpath
    locked = uv(
        root, "export", "--frozen", "--no-dev", "--no-emit-project", "--group=build", "--group=installer"
    )
    platform = ["--python-platform", f"{processor}-{system}", "--python-version", python]
    wheels_alone = [
        "--dry-run",
        "--target",
        tmp_path,
        "--only-binary",
        ":all:",
        "--require-hashes",
        "-r",
        "-",
    ]
    oldest_mac = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "11.0"}
    uv(root, "pip", "install", *platform, *wheels_alone, input=locked, env=oldest_mac)


def test_every_library_that_the_site_imports_is_declared(request):
    root, libraries = request.config.rootpath, set()
    for path in (path for package in PACKAGES for path in (root / package).rglob("*.py")):
        libraries.update(
            re.findall(r"^\s*(?:from|import) ([a-z]\w*)[\w.]*(?: import |$| as )", path.read_text(), re.M)
        )
    required = tomllib.loads((root / "pyproject.toml").read_text())["project"]["dependencies"]
    declared = {re.match(r"[\w-]+", each)[0] for each in required}
    makers = packages_distributions()
    outside = libraries - {*PACKAGES, *sys.stdlib_module_names}
    assert len(outside) > 10
    assert {name for name in outside if makers[name][0].lower().replace("_", "-") not in declared} == set()
