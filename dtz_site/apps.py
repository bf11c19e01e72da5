from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "dtz_site"

    def ready(self) -> None:
        import_module("dtz_site.celery")
