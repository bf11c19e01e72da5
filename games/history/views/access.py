"""Finding the match, or the uploaded record, that an unguessable address names."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from dtz_site.common.http import notice
from games.history.records import Particulars, may_open, particulars_of
from games.history.replays import Replay, replay_of
from games.history.uploads import brought
from games.live.screen.felt import Sitter
from games.models import Match, Upload
from games.rooms.access import members_only
from games.table import verdicts
from games.table.store.reading import DAMAGE, last_occupants

logger = logging.getLogger(__name__)


class Source(NamedTuple):
    key: str
    replay: Replay
    sitters: tuple[Sitter, ...]
    particulars: Particulars
    outcome: verdicts.Outcome
    match: Match | None = None
    """None for an upload."""
    my_seat: int | None = None


def match_view(view: Callable[[HttpRequest, Source], HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def wrapper(request: HttpRequest, key: str) -> HttpResponse:
        match = Match.objects.filter(key=key).first()
        if match and not may_open(match, request.user.pk):
            if match.daily_id:
                advice = _("It is the daily deal. It opens once you have played it, or when its day is over.")
                return notice(request, _("This match is not open yet"), advice, 403)
            if not match.sealed:
                return members_only(request, match.room.club_id)
            advice = _("Other tables are still playing these cards. It opens when the round has ended.")
            return notice(request, _("This match is not open yet"), advice, 403)
        if match and match.offline:
            return redirect("score_record" if view.__name__ == "record" else "score_sheet", key)
        try:
            source = _stored(match, request.user.pk) if match else _uploaded(key)
        except DAMAGE as fault:
            logger.error("Match %s can't be replayed: %r", key, fault)
            advice = _("Its stored moves are damaged. Nothing was deleted; tell whoever runs the site.")
            return notice(request, _("This match can't be replayed"), advice, 409)
        response = view(request, source)
        add_never_cache_headers(response)
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapper


def _stored(match: Match, user_id: int | None) -> Source:
    players, replay = list(match.players.all()), replay_of(match)
    last = last_occupants(players)
    return Source(
        match.key,
        replay,
        tuple(Sitter(player.name, player.avatar, player.bot) for player in last),
        Particulars.model_validate(particulars_of(match, players)),
        verdicts.outcome_of(match, replay.outcome, last),
        match,
        next((player.index for player in players if user_id and player.user_id == user_id), None),
    )


def _uploaded(key: str) -> Source:
    if not Upload.objects.filter(key=key).exists():
        raise Http404
    replay, particulars, outcome = brought(key)
    return Source(key, replay, tuple(map(Sitter, replay.record.names)), particulars, outcome)
