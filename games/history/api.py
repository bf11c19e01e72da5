"""My matches, and their records."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Annotated, Any

from django.db import Error as DatabaseFault
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import translation
from ninja import Router
from ninja.params.functions import Query
from pydantic import ConfigDict, Field

from accounts import tokens
from accounts.models import Token
from dtz_site.common.http import shareable
from dtz_site.common.limits import EXPORTS
from games import models
from games.api.access import TokenRequest, working_token_ids
from games.api.errors import ApiCode, Failure, answers
from games.api.schemas import KEY, Answer, Key, Occupant, Rules, Status, occupant
from games.models.options import rules_from
from games.refusals import Code
from games.table.store.reading import last_occupants

from .records import may_open, record_of

router = Router(tags=["Matches"])
_BEFORE = Query(None, pattern=KEY, description="Only those older than the match with this key.")
_BOT = Query(
    None, max_length=40, description="The name of a bot account of mine: its matches in place of mine."
)
_LINES = "application/x-ndjson"
_RECORDS_A_PIECE = 5


class Result(Answer):
    place: int
    won: bool
    """A first place is no win in a match that was dissolved."""
    score: int
    bonus: int
    end_reward: int
    total: int
    rating_change: int | None
    absence: str
    """Empty, or why the side ranks last: `left`, `away`, `gone` or `no_show`."""
    by_bot: bool
    """Autoplay or the clock made most of the seat's moves."""


class Player(Occupant):
    result: Result | None
    """Null until the match has been settled, which is a moment after it ends."""


class Match(Answer):
    key: str
    url: str
    status: Status
    ending: str
    """Empty in play; then `played_out`, `unattended`, `dissolved`, `abandoned`, `called_off` or `lapsed`."""
    offline: bool
    """It was played with real cards, so it has no record."""
    rules: Rules | None
    """Null if what is stored is damaged."""
    rated: bool
    sealed: bool
    """Other tables of a duplicate round are still playing its cards, so its record does not open yet."""
    started_at: datetime
    ended_at: datetime | None
    my_seat: int | None
    players: list[Player]
    """The last occupant of each seat."""


class Matches(Answer):
    matches: list[Match]
    next: str | None
    """Send it as `before`, for the next page. Null on the last."""


class RecordedDeal(Answer):
    hands: list[str]
    """One text a seat, such as `5D 10C LJ`."""
    moves: list[str]
    """One text a turn: cards, or `pass`."""
    made_by: list[str]
    """For each move: `person` (a bot account too), `timeout`, `autoplay`, `bot` or `copied`."""


class Record(Answer):
    """A `dtz-record/1`, which `dtz referee` reads. It never holds a deal that is still in play."""

    model_config = ConfigDict(extra="allow")

    key: str
    """The match's."""
    format: str
    rules: dict[str, Any]
    """Options that are left out have their defaults."""
    names: list[str]
    first_leader: int
    deals: list[RecordedDeal]
    dissolved: bool
    started_at: str


@router.get("/me/matches", response=answers(Matches, 404, 422), summary="My matches, newest first")
def my_matches(
    request: TokenRequest,
    before: str | None = _BEFORE,
    bot: str | None = _BOT,
    limit: Annotated[int, Field(ge=1, le=100)] = 20,
) -> Any:
    """A page at a time. Those still in play are among them."""
    user_id = _whose(request, bot)
    page = _mine(user_id, _id_of(before), limit + 1)
    found = list(page.prefetch_related("players", "results"))
    return {
        "matches": [_described(request, each, user_id) for each in found[:limit]],
        "next": found[limit - 1].key if len(found) > limit else None,
    }


@router.get(
    "/me/records",
    response=answers(None, 404, 422),
    summary="All my records, streamed",
    openapi_extra={
        "responses": {
            200: {"content": {_LINES: {"schema": {"type": "string", "description": "One Record a line."}}}}
        }
    },
)
def my_records(
    request: TokenRequest, before: str | None = _BEFORE, bot: str | None = _BOT
) -> StreamingHttpResponse:
    """One `Record` a line, newest first, of each match that has ended, is not sealed, and was played here.

    If the token ends or the database fails on the way, the last line is an `Error`. To go on from there,
    send the last record's `key` as `before`.
    """
    user_id, before_id, limit = _whose(request, bot), _id_of(before), EXPORTS
    if not limit.allows(request.auth.user_id):
        raise Failure(Code.TOO_MANY_TRIES, retry_after=limit.seconds_left, most=limit.most)
    return StreamingHttpResponse(
        _lines(request.auth, user_id, before_id, translation.get_language()), content_type=_LINES
    )


@router.get("/matches/{key}", response=answers(Match, 404, 422), summary="A match")
def match(request: TokenRequest, key: Key) -> Any:
    """As on the site, whoever has the key may read it, unless it is sealed or a club's."""
    return _described(request, _opened(request, key), request.auth.user_id)


@router.get("/matches/{key}/record", response=answers(Record, 404, 422), summary="A match's record")
def record(request: TokenRequest, key: Key) -> Any:
    """The hands and the moves of every deal that has ended."""
    if (found := _opened(request, key)).offline:
        raise Failure(ApiCode.NOT_FOUND, "A match with real cards has no record.")
    return _record(found)


def _whose(request: TokenRequest, bot_name: str | None) -> int:
    if bot_name is None:
        return request.auth.user_id
    bot = tokens.bot_named(bot_name)
    if bot is None or bot.owner_id != request.auth.user_id:
        raise Failure(ApiCode.NOT_FOUND, "No bot account of yours has that name.")
    return bot.pk


def _id_of(key: str | None) -> int | None:
    return None if key is None else _found(key).pk


def _found(key: str) -> models.Match:
    if found := models.Match.objects.filter(key=key).first():
        return found
    raise Failure(ApiCode.NOT_FOUND, "No match has that key.")


def _opened(request: TokenRequest, key: str) -> models.Match:
    found = _found(key)
    if not may_open(found, request.auth.user_id):
        raise Failure(ApiCode.SEALED if found.sealed or found.daily_id else Code.MEMBERS_ONLY)
    return found


def _mine(user_id: int, before_id: int | None, most: int) -> QuerySet[models.Match]:
    held = models.Player.objects.filter(user=user_id, **({"match__lt": before_id} if before_id else {}))
    ids = held.order_by("-match_id").values_list("match_id", flat=True).distinct()[:most]
    return models.Match.objects.filter(pk__in=list(ids)).order_by("-id")


def _described(request: TokenRequest, stored: models.Match, user_id: int) -> dict[str, Any]:
    players: Sequence[models.Player] = list(stored.players.all())
    results = {result.index: result for result in stored.results.all()}
    return {
        **{
            name: getattr(stored, name)
            for name in ("key", "status", "ending", "offline", "rated", "sealed", "started_at", "ended_at")
        },
        "url": shareable(request, stored.get_absolute_url()),
        "rules": rules_from(stored.rules),
        "my_seat": next((each.index for each in players if each.user_id == user_id), None),
        "players": [
            {**occupant(each), "result": results.get(each.index)} for each in last_occupants(players)
        ],
    }


def _record(stored: models.Match) -> dict[str, Any]:
    return {"key": stored.key, **record_of(stored)}


def _lines(token: Token, user_id: int, before_id: int | None, language: str | None) -> Iterator[str]:
    """Each piece makes its own queries, so that no cursor or connection waits for a slow reader."""
    while True:
        try:
            if not working_token_ids([token.pk]):
                raise Failure(ApiCode.BAD_TOKEN)
            found = list(_mine(user_id, before_id, _RECORDS_A_PIECE))
            with translation.override(language):
                ended = [each for each in found if each.ended_at and not each.offline]
                records = [_record(each) for each in ended if may_open(each, user_id)]
        except (Failure, DatabaseFault) as fault:
            yield _line((fault if isinstance(fault, Failure) else Failure(ApiCode.UNAVAILABLE)).body)
            return
        if not found:
            return
        yield "".join(map(_line, records))
        before_id = found[-1].pk


def _line(data: object) -> str:
    return json.dumps(data) + "\n"
