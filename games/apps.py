from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

# In the order in which they hear of a settled match, and so take their locks.
_LISTENERS = (
    "ratings.skill",
    "ratings.statistics",
    "ratings.ladder",
    "competitions.rounds",
    "clubs.counting",
    "clubs.claims",
    "people.signals",
)
_ADMINS = ("rooms.admin", "history.admin", "clubs.admin", "competitions.admin", "media.admin")


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        for module in (*_LISTENERS, *_ADMINS):
            import_module(f"games.{module}")
