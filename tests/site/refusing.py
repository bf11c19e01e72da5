"""`dtz`, in which reporting message N is refused with the Nth code: python refusing.py COMMAND ..."""

import os
import sys

import django

from games.engine import Match, Rules, Shape, parse_cards, read_play
from games.teacher.mistakes import mistake_in

RULES = Rules("four_decks", 2)
VIEW = Match.new(RULES).deal([parse_cards("7S 7H"), parse_cards("8S")]).view(0)
FACTS = {
    "most": 3,
    "seated": 3,
    "seconds": 3,
    "name": "3",
    "names": ["3"],
    "shape": Shape.BOMB,
    "rules": RULES,
    "mistake": mistake_in(VIEW, VIEW.hand[:1], VIEW.hand),
    "to_beat": read_play(RULES, parse_cards("7S")),
}

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "dtz_site.settings"
    django.setup()

    from dtz_site.cli import main
    from games.refusals import Code, Refused
    from games.table.actions import Report

    def refuse(report, table, user_id):
        raise Refused(list(Code)[report.message], **FACTS)

    Report.apply = refuse
    sys.exit(main())
