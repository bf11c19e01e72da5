from django.urls import path

from . import views

urlpatterns = [
    path("daily/", views.daily, name="daily"),
    path("daily/<int:deal_id>/", views.daily, name="daily_of"),
    path("daily/<int:deal_id>/hard/", views.hards_try, name="hards_try"),
]
