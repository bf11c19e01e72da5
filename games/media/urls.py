from django.urls import include, path, re_path

from games.rooms.access import ROOM

from . import views

_OF_A_ROOM = [
    path("talk/", views.talk, name="talk"),
    path("speech/<int:message_id>/", views.speech, name="speech"),
    path("voices/", views.voices, name="table_voices"),
    path("voices/<int:recording_id>/", views.table_voice, name="table_voice"),
]

urlpatterns = [
    re_path(ROOM, include(_OF_A_ROOM)),
    path("reported/<int:message_id>/", views.reported_speech, name="reported_speech"),
    path("accounts/voice/", views.my_voice, name="my_voice"),
    path("accounts/voice/<slug:name>/", views.my_recording, name="my_recording"),
    path("accounts/photo/", views.my_photo, name="my_photo"),
    path("photos/<slug:key>/", views.photo, name="photo"),
]
