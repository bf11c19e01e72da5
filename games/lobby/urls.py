from django.urls import path

from . import views

urlpatterns = [
    path("", views.lobby, name="lobby"),
    path("clubs/mine/", views.club_cards, name="my_clubs"),
    path("rooms/", views.room_list, name="room_list"),
    path("rooms/quick/", views.quick_join, name="quick_join"),
    path("rooms/now/", views.play_now, name="play_now"),
    path("rooms/practice/", views.practice, name="practice"),
    path("manifest.webmanifest", views.site_manifest, name="manifest"),
    path("c/<slug:key>/manifest.webmanifest", views.club_manifest, name="club_manifest"),
]
