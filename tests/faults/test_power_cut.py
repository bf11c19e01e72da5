"""The site's data is on a loop device. A copy of its image holds what a power cut would leave."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest

from tests.support import programs
from tests.support.site import Site, wait_until
from tests.support.sockets import Client

pytestmark = pytest.mark.slow

# By itself, Linux writes nothing out until it is 30 s old.
_SOONER_THAN_THE_SYSTEM_SECONDS = 15


@contextmanager
def mounted(image):
    folder = image.with_suffix("")
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", "-o", "loop", image, folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def moves_after_a_cut(image):
    cut = shutil.copy(image, image.with_name("cut.img"))
    with mounted(cut) as folder, closing(sqlite3.connect(folder / "dtz.sqlite3")) as database:
        return database.execute("SELECT count(*) FROM games_move").fetchone()[0]


@pytest.mark.skipif(not os.access("/dev/loop-control", os.W_OK), reason="needs root, and loop devices")
def test_a_move_reaches_the_disk_without_waiting_for_the_system(tmp_path):
    image = tmp_path / "disk.img"
    subprocess.run([programs.find("mkfs.ext4"), "-q", image, "32M"], check=True, capture_output=True)
    with mounted(image) as folder, Site(folder) as site:
        number, sessions = site.backstage.start_match(["甲", "乙"], ["5S 6S", "7D 8D"], turn_seconds=0)
        with Client(site.url, number, sessions[0]) as client:
            subprocess.run(["sync", "--file-system", folder], check=True)
            assert moves_after_a_cut(image) == 0
            assert client.ask("play", cards="5S")["done"]
            wait_until(lambda: moves_after_a_cut(image) == 1, _SOONER_THAN_THE_SYSTEM_SECONDS)
