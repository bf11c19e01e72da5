"""The process behind `Backstage`. It must import before Django is set up."""

import logging
import os
from importlib import import_module

import django

from .launcher import follow_the_tests


def set_up(environment):
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="dtz_site.settings")
    follow_the_tests("backstage")
    django.setup()
    # It would complain each second of a database that a test has killed on purpose.
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)


def call(module, name, args, kwargs):
    try:
        return getattr(import_module(module), name)(*args, **kwargs)
    finally:
        import_module("django.db").connection.close()
