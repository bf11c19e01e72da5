from typing import Any

from django.core.management.base import BaseCommand

from games.ratings import skill


class Command(BaseCommand):
    help = "Work out every rating again from the stored results, in the order of settlement."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Matches rated: {skill.rebuild()}")
