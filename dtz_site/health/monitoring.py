"""/healthz and /metrics. They come before the host check: monitors call a process by its address."""

from collections.abc import Iterator

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import Error as DatabaseFault
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from dtz_site.common import lanes
from dtz_site.common.http import Responder
from games.live import hub
from games.live.consumer import RoomConsumer
from games.live.waiting import Wait
from games.models import Match, Room

from . import parts


def answer_monitors(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponse:
        return MONITORS.get(request.path.rstrip("/"), get_response)(request)

    return middleware


@lanes.served_by(lanes.TAPS)
def _healthz(request: HttpRequest) -> HttpResponse:
    down = parts.parts_down()
    answer = {"status": "down" if down else "ok", "down": down}
    return JsonResponse(answer, status=503 if down else 200, headers={"Cache-Control": "no-store"})


@lanes.served_by(lanes.TAPS)
def _metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    if not token or not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        return HttpResponseNotFound()
    return HttpResponse(
        generate_latest(REGISTRY) + generate_latest(_SiteGauges()), content_type=CONTENT_TYPE_LATEST
    )


MONITORS = {"/healthz": _healthz, "/metrics": _metrics}


class _SiteGauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily("dtz_sockets", "Open sockets of this process", hub.count(RoomConsumer))
        yield GaugeMetricFamily(
            "dtz_waiting_requests", "API requests waiting in this process", hub.count(Wait)
        )
        try:
            live = Match.objects.in_play().count()
            waiting = Room.objects.filter(status=Room.Status.WAITING).count()
            aside = Room.objects.exclude(fault="").count()
            overdue = parts.overdue_seconds()
        except DatabaseFault:
            return
        yield GaugeMetricFamily("dtz_live_matches", "Matches in play on the whole site", live)
        yield GaugeMetricFamily("dtz_waiting_rooms", "Open rooms with no match in play", waiting)
        yield GaugeMetricFamily("dtz_rooms_set_aside", "Rooms that wait for an admin", aside)
        yield GaugeMetricFamily("dtz_overdue_seconds", "How long the most overdue table has waited", overdue)


class SocketProbe(AsyncWebsocketConsumer):
    """Accepts and closes, so that `dtz doctor` can see whether a proxy lets sockets through."""

    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.accept()
        await self.close()
