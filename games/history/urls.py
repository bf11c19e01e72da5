from django.urls import path

from .views import expert, match, my_matches, replay, review

urlpatterns = [
    path("history/", my_matches.history, name="history"),
    path("history/export.csv", my_matches.history_csv, name="history_csv"),
    path("history/upload/", my_matches.upload, name="upload"),
    path("matches/<slug:key>/", match.match_page, name="match"),
    path("matches/<slug:key>/record.json", match.record, name="record"),
    path("matches/<slug:key>/replay/", replay.replay, name="replay"),
    path("matches/<slug:key>/play-on/", replay.play_on, name="play_on"),
    path("matches/<slug:key>/review/", review.review, name="review"),
    path("matches/<slug:key>/replay/retry/", review.retry, name="retry"),
    path("matches/<slug:key>/expert/", expert.expert, name="expert"),
    path("matches/<slug:key>/picture/", match.picture, name="match_picture"),
]
