from django.urls import path

from . import views

urlpatterns = [
    path("score/new/", views.new_sheet, name="new_score_sheet"),
    path("score/<slug:key>/", views.sheet_page, name="score_sheet"),
    path("score/<slug:key>/deal/", views.save_deal, name="score_deal"),
    path("score/<slug:key>/change/", views.change, name="score_change"),
    path("score/<slug:key>/picture/", views.picture, name="score_picture"),
    path("score/<slug:key>/record.json", views.record, name="score_record"),
]
