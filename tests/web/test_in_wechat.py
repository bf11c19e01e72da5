"""Links, previews, downloads and times, as a chat app's browser meets them."""

import re
import struct
from datetime import UTC, datetime
from html import unescape
from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.test import Client

from accounts.guests import create_guest, recovery_path
from games.models import Match
from tests.support.scenes import client_of, found_club, quick_match, waiting_room

WECHAT = {"User-Agent": "Mozilla/5.0 (iPhone) Mobile/15E148 MicroMessenger/8.0.50"}


def size_of(address):
    with open(finders.find(urlsplit(address).path.rsplit("/", 1)[1]), "rb") as png:
        return struct.unpack(">II", png.read(24)[16:])


def test_a_clubs_link_and_a_rooms_carry_a_preview(people):
    club, room = found_club(people[0], name='"周"家'), waiting_room([people[0]])
    for linked, title in ((club, club.name), (room, room.number)):
        for client in (Client(), client_of(people[0])):
            page = client.get(linked.get_absolute_url()).text
            tags = {
                name: unescape(text) for name, text in re.findall(r'"og:([\w:]+)" content="([^"]*)"', page)
            }
            assert title in tags["title"]
            assert tags["description"]
            assert tags["url"] == f"http://testserver{linked.get_absolute_url()}"
            assert tags["image"].startswith("http://testserver/")
            assert size_of(tags["image"]) == (int(tags["image:width"]), int(tags["image:height"]))


def test_a_clubs_manifest_opens_the_club(people):
    club = found_club(people[0])
    for page, name in ((club.get_absolute_url(), "周家"), ("/", "打筒子")):
        address = re.search(r'rel="manifest" href="([^"]+)"', client_of(people[0]).get(page).text)[1]
        manifest = Client().get(address).json()
        assert (manifest["name"], manifest["start_url"]) == (name, page)
        sizes = {(icon["sizes"], size_of(icon["src"])) for icon in manifest["icons"]}
        assert sizes == {("192x192", (192, 192)), ("512x512", (512, 512))}


@pytest.mark.parametrize("stuck", ["。", ".", "，快来", "）。", "！", "...", " "])
def test_a_link_opens_with_the_end_of_its_sentence_stuck_to_it(people, stuck):
    links = [found_club(people[0]), waiting_room([people[0]]), quick_match(people[:2])]
    for path in [*(each.get_absolute_url() for each in links), recovery_path(create_guest("奶奶"))]:
        for sent in (path, path.rstrip("/")):
            assert Client().get(sent + stuck, follow=True).redirect_chain == [(path, 302)]


@pytest.mark.parametrize("stuck", ["%E3%80%82", "."])
def test_so_does_one_that_ends_in_a_query(database, stuck):
    assert Client().get(f"/rules/?partner=abc{stuck}")["Location"] == "/rules/?partner=abc"


@pytest.mark.parametrize("path", ["/nowhere/。", "//example.test/。", "/c/。"])
def test_no_other_address_is_made_up(database, path):
    assert Client().get("/", PATH_INFO=path.encode().decode("latin-1")).status_code == 404


def test_each_download_says_what_to_do_in_wechat_and_only_there(people):
    guest = create_guest("奶奶")
    match = quick_match([people[0], guest])
    for page in (match.get_absolute_url(), "/history/", "/accounts/profile/"):
        assert "download-help" not in client_of(people[0]).get(page).text
        assert "Open in browser" in client_of(people[0]).get(page, headers=WECHAT).text
        link = re.search(
            r'id="download-link" value="([^"]+)"', client_of(guest).get(page, headers=WECHAT).text
        )[1]
        browser = Client()
        assert browser.post(link)["Location"] == page
        assert browser.get("/history/export.csv").status_code == 200


@pytest.mark.parametrize(
    ("zone", "shown"),
    [
        ("America/Los_Angeles", "2026-11-30 12:00"),
        ("Asia/Calcutta", "2026-12-01 01:30"),
        ("", "2026-12-01 04:00"),
        ("../etc", "2026-12-01 04:00"),
    ],
)
def test_times_filters_and_spreadsheets_are_in_the_readers_zone(people, zone, shown):
    quick_match(people[:2])
    Match.objects.update(started_at=datetime(2026, 11, 30, 20, tzinfo=UTC))
    client, day = client_of(people[0]), shown[:10]
    client.cookies["zone"] = zone
    assert shown in client.get("/history/", {"since": day, "until": day}).text
    assert shown in client.get("/history/export.csv").text
