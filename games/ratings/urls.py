from django.urls import path

from . import views

urlpatterns = [
    path("matches/<slug:key>/rank/", views.rank_after, name="rank_after"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("players/<int:user_id>/", views.player, name="player"),
]
