from typing import Any

from django.urls import include, path, re_path

from .live.consumer import RoomConsumer
from .pages import lobby, panels, polling, preferences, room, room_setup, rules

_ROOM = r"^r/(?P<number>[0-9]{6})/"

urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("history/", lobby.lobby, name="history"),
    path("matches/<str:key>/", lobby.lobby, name="match"),
    path("rules/", rules.rules, name="rules"),
    path("preferences/", preferences.save_preferences, name="preferences"),
    path("rooms/", lobby.room_list, name="room_list"),
    path("rooms/new/", room_setup.new_room, name="new_room"),
    path("rooms/meaning/", room_setup.meaning, name="room_meaning"),
    path("rooms/quick/", lobby.quick_join, name="quick_join"),
    path("rooms/practice/", lobby.practice, name="practice"),
    re_path(
        _ROOM,
        include(
            [
                path("", room.room, name="room"),
                path("poll/", polling.poll, name="poll"),
                path("act/", polling.act, name="act"),
                path("options/", room_setup.room_options, name="room_options"),
                path("last-trick/", panels.last_trick, name="last_trick"),
                path("counter/", panels.card_counter, name="card_counter"),
            ]
        ),
    ),
]

_consumer: Any = RoomConsumer.as_asgi()
socket_patterns = [re_path(_ROOM + "socket/$", _consumer)]
