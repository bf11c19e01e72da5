import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.support.site import Site
from tests.support.sockets import Client, fetch, play_to_the_end

PACKAGES = ("dtz_site", "accounts", "games")


def test_a_wheel_plays_a_match_on_the_lowest_versions_that_it_allows(request, tmp_path):
    root, venv = request.config.rootpath, tmp_path / "venv"

    def uv(*arguments):
        subprocess.run([root / "scripts/uv", "--quiet", *arguments], cwd=root, check=True)

    uv("build", "--out-dir", tmp_path)
    uv("venv", "--python", sys.executable, venv)
    lowest = ["--resolution", "lowest-direct", "--requirements", root / "pyproject.toml"]
    uv("pip", "install", "--python", venv, *lowest, *tmp_path.glob("*.whl"))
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
