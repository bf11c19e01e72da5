import re
import subprocess
import sys

from tests.support.site import Site
from tests.support.sockets import Client, fetch, play_to_the_end


def test_a_wheel_plays_a_match_with_its_styles_and_translations(request, tmp_path):
    root, venv = request.config.rootpath, tmp_path / "venv"

    def uv(*arguments):
        subprocess.run([root / "scripts/uv", "--quiet", *arguments], cwd=root, check=True)

    uv("build", "--out-dir", tmp_path)
    uv(
        "export",
        "--frozen",
        "--no-dev",
        "--no-emit-project",
        "--no-hashes",
        "--output-file",
        tmp_path / "locked.txt",
    )
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "--constraint", tmp_path / "locked.txt", *tmp_path.glob("*.whl"))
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
