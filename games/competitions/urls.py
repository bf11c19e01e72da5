from django.urls import path, re_path

from games.rooms.access import ROOM

from . import views

urlpatterns = [
    path("competitions/", views.my_competitions, name="competitions"),
    path("competitions/new/", views.new_competition, name="new_competition"),
    path("competitions/<slug:key>/", views.competition_page, name="competition"),
    path("competitions/<slug:key>/standings.csv", views.standings_csv, name="standings_csv"),
    path("competitions/<slug:key>/screen/", views.big_screen, name="big_screen"),
    path("competitions/<slug:key>/manage/", views.manage, name="manage_competition"),
    path("competitions/<slug:key>/rules/", views.change_format, name="competition_rules"),
    re_path(ROOM + "competition/$", views.from_table, name="competition_of_room"),
    re_path(ROOM + "next/$", views.after_arranged_match, name="after_arranged_match"),
]
