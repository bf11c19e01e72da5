from importlib import import_module

from django.apps import AppConfig, apps
from django.contrib.admin import apps as admin_apps
from django.db.models.signals import pre_migrate

from .backup.local import protect_the_data


class SiteConfig(AppConfig):
    name = "dtz_site"
    default = True

    def ready(self) -> None:
        import_module("dtz_site.celery")
        # It is sent once for each app that has models.
        pre_migrate.connect(protect_the_data, sender=apps.get_app_config("games"))


class AdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "dtz_site.admin_site.site.AdminSite"
