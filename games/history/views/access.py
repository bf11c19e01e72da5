"""Finding the match, or the uploaded record, that an unguessable address names."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from dtz_site.common.http import notice
from games.history.records import may_open
from games.history.replays import Replay, replay_of
from games.history.uploads import replay_of_upload
from games.live.screen.felt import Sitter
from games.models import Match, Player, Upload
from games.rooms.access import members_only
from games.table import verdicts
from games.table.store.reading import DAMAGE, last_occupants

logger = logging.getLogger(__name__)


class Source(NamedTuple):
    key: str
    replay: Replay
    sitters: tuple[Sitter, ...]
    match: Match | None = None
    """None for an upload."""
    players: tuple[Player, ...] = ()
    my_seat: int | None = None

    @property
    def places(self) -> tuple[verdicts.Verdict, ...]:
        match, game = self.match, self.replay.outcome
        if match is None or match.status == Match.Status.IN_PROGRESS:
            return verdicts.by_totals(game)
        stored = tuple(verdicts.Verdict.stored(match, result) for result in match.results.all())
        return stored or verdicts.decide(match, game, last_occupants(self.players))


def match_view(view: Callable[[HttpRequest, Source], HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def wrapper(request: HttpRequest, key: str) -> HttpResponse:
        match = Match.objects.filter(key=key).first()
        if match and not may_open(match, request.user.pk):
            if not match.sealed:
                return members_only(request, match.room.club_id)
            advice = _("Other tables are still playing these cards. It opens when the round has ended.")
            return notice(request, _("This match is not open yet"), advice, 403)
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
    players = tuple(match.players.all())
    sitters = tuple(Sitter(player.name, player.avatar, player.bot) for player in last_occupants(players))
    my_seat = next((player.index for player in players if user_id and player.user_id == user_id), None)
    return Source(match.key, replay_of(match), sitters, match, players, my_seat)


def _uploaded(key: str) -> Source:
    if not Upload.objects.filter(key=key).exists():
        raise Http404
    replay = replay_of_upload(key)
    return Source(key, replay, tuple(map(Sitter, replay.record.names)))
