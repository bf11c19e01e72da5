from django.urls import include, path

_FEATURES = (
    "lobby",
    "rooms",
    "history",
    "ratings",
    "clubs",
    "competitions",
    "lessons",
    "puzzles",
    "daily",
    "rulebook",
    "media",
    "scorekeeping",
)

urlpatterns = [path("", include(f"games.{feature}.urls")) for feature in _FEATURES]
