from django.urls import include, path, re_path

from games.live import voice

from . import panels, polling, views
from .access import ROOM

_OF_A_ROOM = [
    path("", views.room, name="room"),
    path("poll/", polling.poll, name="poll"),
    path("act/", polling.act, name="act"),
    path("options/", views.room_options, name="room_options"),
    path("invite/", views.invite_bot, name="invite_bot"),
    path("last-trick/", panels.last_trick, name="last_trick"),
    path("sheets/", panels.score_sheets, name="score_sheets"),
    path("counter/", panels.card_counter, name="card_counter"),
]
urlpatterns = [
    re_path(ROOM, include(_OF_A_ROOM)),
    path("rooms/new/", views.new_room, name="new_room"),
    path("rooms/meaning/", views.meaning, name="room_meaning"),
    path("preferences/", views.save_preferences, name="preferences"),
    path("voice/<slug:name>/", voice.clip, name="clip"),
]
