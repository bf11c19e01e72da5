from django.urls import path

from . import views

urlpatterns = [
    path("learn/", views.course, name="learn"),
    path("learn/start-over/", views.start_over, name="learn_again"),
    path("learn/<slug:slug>/<int:step>/", views.step, name="lesson_step"),
    path("learn/<slug:slug>/<int:step>/act/", views.act, name="lesson_act"),
]
