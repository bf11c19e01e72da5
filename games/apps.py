from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        for listeners in ("people.hooks", "match_hooks", "competitions.hooks", "clubs.hooks"):
            import_module(f"games.{listeners}")
