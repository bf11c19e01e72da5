from django.urls import path

from . import views

urlpatterns = [
    path("rules/", views.rules, name="rules"),
    path("rules/card/", views.card, name="rules_card"),
    path("fair-play/", views.fair_play, name="fair_play"),
]
