from django.urls import include, path

_FEATURES = ("lobby", "rooms", "history", "ratings", "clubs", "competitions", "lessons", "rulebook")

urlpatterns = [path("", include(f"games.{feature}.urls")) for feature in _FEATURES]
