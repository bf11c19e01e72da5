"""From a photo to a small square, upright, with nothing of the file that it came in."""

import io
from typing import IO

import pi_heif
from PIL import Image, ImageOps

from dtz_site.common import limits
from games.refusals import Code, Refused

SIDE = 192
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF")

pi_heif.register_heif_opener()


def squared(file: IO[bytes]) -> bytes:
    try:
        with Image.open(file, formats=_FORMATS) as photo:
            photo.draft("RGB", (SIDE, SIDE))
            if photo.width * photo.height > limits.PHOTO_PIXELS:
                raise Refused(Code.PHOTO_TOO_LARGE)
            small = ImageOps.fit(ImageOps.exif_transpose(photo), (SIDE, SIDE)).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refused(Code.PHOTO_TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise Refused(Code.NOT_A_PHOTO) from None
    # A new picture has none of the old one's metadata.
    square, jpeg = Image.new("RGB", small.size, "white"), io.BytesIO()
    square.paste(small, mask=small)
    square.save(jpeg, "JPEG", quality=82)
    return jpeg.getvalue()
