from importlib import import_module

from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class SiteConfig(AppConfig):
    name = "dtz_site"
    default = True

    def ready(self) -> None:
        import_module("dtz_site.celery")


class AdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "dtz_site.admin_site.AdminSite"
