"""`dtz` with a fault planted in it, to show that the drill can fail: python planted.py FAULT COMMAND ..."""

import os
import sys
from itertools import count

import django

from tests.support.launcher import follow_the_tests


def forgetful():
    """Acknowledges one move in twenty without storing it."""
    from games.table.actions import Play

    real, moves = Play.apply, count(1)
    Play.apply = lambda *arguments: real(*arguments) if next(moves) % 20 else None


def unforgiving():
    """Lets the clocks run through an outage."""
    from games.table.clock import outages

    outages._make_good = lambda now, lost: None


def contagious():
    """Lets one room that can't be replayed stop every table."""
    from games.models import Room
    from games.refusals import Code, Refused
    from games.table import actions

    def perform(*arguments, real=actions.perform, **options):
        if Room.objects.exclude(fault="").exists():
            raise Refused(Code.STALE)
        real(*arguments, **options)

    actions.perform = perform


FAULTS = {"forgetful": forgetful, "unforgiving": unforgiving, "contagious": contagious}

if __name__ == "__main__":
    follow_the_tests(sys.argv[2])

    from dtz_site.cli import main

    os.environ["DJANGO_SETTINGS_MODULE"] = "dtz_site.settings"
    django.setup()
    FAULTS[sys.argv.pop(1)]()
    sys.exit(main())
