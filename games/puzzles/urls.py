from django.urls import path

from . import views

urlpatterns = [
    path("puzzles/", views.puzzles, name="puzzles"),
    path("puzzles/next/", views.next_puzzle, name="next_puzzle"),
    path("puzzles/mine/", views.my_mistake, name="my_mistake"),
    path("puzzles/<slug:key>/", views.puzzle, name="puzzle"),
    path("puzzles/<slug:key>/act/", views.act, name="puzzle_act"),
    path("puzzles/<slug:key>/picture/", views.picture, name="puzzle_picture"),
    path("puzzles/<slug:theme>/<slug:key>/", views.puzzle, name="puzzle_in_theme"),
    path("puzzles/<slug:theme>/<slug:key>/act/", views.act, name="puzzle_act_in_theme"),
]
