import io
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from accounts.guests import create_guest, merge
from accounts.models import User
from games.models import Photo
from tests.support.phones import as_admin
from tests.support.scenes import client_of, found_club, play_out, register, start_match, table_of

ORIENTATION, MAKER = 0x112, 0x10F


def sideways(kind="JPEG", size=(400, 300), mode="RGB"):
    """Red at the top, once it is turned upright."""
    picture, exif, file = Image.new("RGB", size, "blue"), Image.Exif(), io.BytesIO()
    picture.paste("red", (0, 0, size[0] // 2, size[1]))
    exif.update({ORIENTATION: 6, MAKER: "Apple"})
    picture.convert(mode).save(file, kind, exif=exif)
    return file.getvalue()


def upload(person, content):
    return client_of(person).post(
        "/accounts/photo/", {"photo": SimpleUploadedFile("a.jpg", content)}, follow=True
    )


def address_of(person):
    return f"/photos/{User.objects.get(pk=person.pk).photo}/"


@pytest.mark.parametrize(
    "make",
    [
        sideways,
        lambda: sideways(size=(8064, 6048)),
        lambda: sideways(mode="CMYK"),
        lambda: sideways("PNG", mode="P"),
        lambda: sideways("WEBP"),
        Path(__file__).parents[1].joinpath("data/sideways.heic").read_bytes,
    ],
    ids=["jpeg", "48 megapixels", "cmyk", "png", "webp", "heic"],
)
def test_a_photo_is_kept_small_upright_and_bare(people, make):
    upload(people[0], make())
    jpeg = client_of(people[0]).get(address_of(people[0])).content
    kept = Image.open(io.BytesIO(jpeg))
    assert (kept.size, dict(kept.getexif()), b"Apple" in jpeg) == ((192, 192), {}, False)
    assert [kept.getpixel((96, y)) for y in (10, 180)] == [
        pytest.approx(rgb, abs=30) for rgb in ((255, 0, 0), (0, 0, 255))
    ]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b"%PDF-1.4", "not a photo"),
        (lambda: b"", "not a photo"),
        (lambda: sideways()[:700], "not a photo"),
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a photo"),
        (
            lambda: Image.new("1", (8100, 8100)).save(file := io.BytesIO(), "PNG") or file.getvalue(),
            "too large",
        ),
    ],
    ids=["pdf", "empty", "cut short", "svg", "huge"],
)
def test_anything_else_gets_a_message_and_the_old_photo_stays(people, make, words):
    upload(people[0], sideways())
    before = address_of(people[0])
    assert (words in upload(people[0], make()).text, address_of(people[0])) == (True, before)


def test_only_her_table_and_her_clubs_see_it(people):
    found_club(people[0], people[1])
    room = start_match([people[0], people[2]], max_deals=1)
    upload(people[0], sideways())
    address = address_of(people[0])
    assert [client_of(each).get(address).status_code for each in [*people[1:4], None]] == [200, 200, 404, 404]
    assert address in client_of(people[2]).get(room.get_absolute_url()).text
    play_out(room)
    for page in (room.get_absolute_url(), table_of(room).match.get_absolute_url()):
        assert address not in client_of(people[3]).get(page).text


@pytest.mark.parametrize("by", ["herself", "a steward", "a member", "an admin"])
def test_who_can_remove_it(people, by):
    club, room = found_club(*people[:3]), start_match([people[1], None])
    upload(people[1], sideways())
    if by == "herself":
        client_of(people[1]).post("/accounts/photo/", {"remove": ""})
    elif by == "an admin":
        as_admin("remove", Photo.objects.get())
    else:
        manage = f"/c/{club.key}/members/{club.members.get(user=people[1]).pk}/manage/"
        client_of(people[0 if by == "a steward" else 2]).post(manage, {"remove_photo": ""})
    assert (Photo.objects.exists(), bool(table_of(room).seats[0].photo)) == (by == "a member",) * 2


def test_it_follows_a_merge(database):
    guest, account = create_guest("外公"), register("外公的账号")
    upload(guest, sideways())
    before = address_of(guest)
    merge(guest, account)
    assert (address_of(account), client_of(account).get(before).status_code) == (before, 200)
