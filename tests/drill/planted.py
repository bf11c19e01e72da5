"""`dtz` with a fault planted in it, to show that the drill can fail: python planted.py FAULT COMMAND ..."""

import os
import sys
from itertools import count

import django

from tests.support.seeding import follow_the_seed


def forgetful():
    """Acknowledges one move in twenty without storing it."""
    from games.web.live import actions

    real, moves = actions.COMMANDS["play"], count(1)
    actions.COMMANDS["play"] = lambda table, request: real(table, request) if next(moves) % 20 else None


def unforgiving():
    """Lets the clocks run through an outage."""
    from games.table import outages

    outages._make_good = lambda now, lost: None


FAULTS = {"forgetful": forgetful, "unforgiving": unforgiving}

if __name__ == "__main__":
    from dtz_site.cli import main

    os.environ["DJANGO_SETTINGS_MODULE"] = "dtz_site.settings"
    django.setup()
    FAULTS[sys.argv.pop(1)]()
    follow_the_seed(sys.argv[1])
    sys.exit(main())
