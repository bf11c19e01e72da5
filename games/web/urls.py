from typing import Any

from django.urls import include, path, re_path

from .pages import clips, preferences, rules
from .pages.events import competition, competitions
from .pages.matches import history, match, players, replay, review, upload
from .pages.rooms import lobby, panels, polling, room, room_setup
from .socket.consumer import RoomConsumer

_ROOM = r"^r/(?P<number>[0-9]{6})/"

urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("history/", history.history, name="history"),
    path("history/export.csv", history.history_csv, name="history_csv"),
    path("history/upload/", upload.upload, name="upload"),
    path("matches/<slug:key>/", match.match_page, name="match"),
    path("matches/<slug:key>/record.json", match.record, name="record"),
    path("matches/<slug:key>/replay/", replay.replay, name="replay"),
    path("matches/<slug:key>/play-on/", replay.play_on, name="play_on"),
    path("matches/<slug:key>/review/", review.review, name="review"),
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("players/<int:user_id>/", players.player, name="player"),
    path("competitions/", competitions.my_competitions, name="competitions"),
    path("competitions/new/", competitions.new_competition, name="new_competition"),
    path("competitions/<slug:key>/", competition.competition_page, name="competition"),
    path("competitions/<slug:key>/standings.csv", competitions.standings_csv, name="standings_csv"),
    path("rules/", rules.rules, name="rules"),
    path("preferences/", preferences.save_preferences, name="preferences"),
    path("voice/<slug:name>/", clips.clip, name="clip"),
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
                path("next/", competition.after_arranged_match, name="after_arranged_match"),
                path("counter/", panels.card_counter, name="card_counter"),
            ]
        ),
    ),
]

_consumer: Any = RoomConsumer.as_asgi()
socket_patterns = [re_path(_ROOM + "socket/$", _consumer)]
