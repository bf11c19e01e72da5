"""What a table says aloud: the words for a browser's Chinese voice, and the owner's recordings of them."""

from pathlib import Path

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_GET

from dtz_site.common.limits import CLIP_BYTES
from games.engine import Play, Shape
from games.engine.cards import BIG_JOKER, FIVE, LITTLE_JOKER, RANK_NAMES
from games.models.room import PHRASES

CLIP_TYPES = {".mp3": "audio/mpeg", ".m4a": "audio/mp4", ".wav": "audio/wav"}

_RANKS = dict(enumerate([*"五六七八九十勾圈K尖二", "小王", "大王"], FIVE))
_RANK_KEYS = {LITTLE_JOKER: "lj", BIG_JOKER: "bj"}
_CALLS = {
    Shape.SINGLE: "一个{}",
    Shape.PAIR: "对{}",
    Shape.PAIR_RUN: "连对",
    Shape.TRIPLE: "三个{}",
    Shape.PLANE: "飞机",
    Shape.BOMB: "炸弹",
    Shape.DIZHA: "地炸",
    Shape.TONGZI: "{}筒子",
    Shape.XI: "{}喜",
}

Call = tuple[str, str]
"""A clip's name, and the words."""


def call_for(play: Play | None) -> Call:
    if play is None:
        return "pass", "不要"
    return _clip_name(play.shape, play.rank), _CALLS[play.shape].format(_RANKS[play.rank])


def call_for_phrase(key: str) -> Call:
    with translation.override("zh-hans"):
        return key, str(PHRASES[key])


def _clip_name(shape: Shape, rank: int) -> str:
    return f"{shape}-{_RANK_KEYS.get(rank) or RANK_NAMES[rank].lower()}"


# A shape's own name stands in for each rank that has no clip.
_CLIP_NAMES = {"pass", *PHRASES, *Shape, *(_clip_name(shape, rank) for shape in Shape for rank in _RANKS)}


def clip_files() -> list[Path]:
    return sorted(path for path in (settings.DATA_DIR / "voice").glob("[!.]*") if path.is_file())


def fault_of(clip: Path) -> str:
    """Why the file is not used, for whoever runs the site."""
    if clip.suffix.lower() not in CLIP_TYPES:
        return _("only %s play on every phone") % ", ".join(CLIP_TYPES)
    if clip.stem.lower() not in _CLIP_NAMES:
        return _("no play or phrase has that name")
    is_fit = 0 < clip.stat().st_size <= CLIP_BYTES
    return "" if is_fit else _("it is empty, or over %d KB") % (CLIP_BYTES // 1000)


def clips() -> dict[str, Path]:
    return {path.stem.lower(): path for path in clip_files() if not fault_of(path)}


def clip_addresses() -> dict[str, str]:
    """An address changes with its file, so that phones can keep what they have fetched."""
    return {
        name: reverse("clip", args=[name], query={"at": path.stat().st_mtime_ns})
        for name, path in clips().items()
    }


@require_GET
@cache_control(max_age=365 * 24 * 3600)
def clip(request: HttpRequest, name: str) -> HttpResponse:
    if (path := clips().get(name)) is None:
        raise Http404
    return HttpResponse(path.read_bytes(), CLIP_TYPES[path.suffix.lower()])
