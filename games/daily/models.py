from datetime import date, datetime, time, timedelta

from django.db import models
from django.utils import timezone


class DailyDeal(models.Model):
    day = models.DateField(unique=True)
    hands = models.JSONField()
    # With `hard` in the player's seat too. Empty until someone has asked.
    hards_moves = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.day.isoformat()

    @staticmethod
    def today() -> date:
        """The site's own, so that the day turns for the whole family at once."""
        return timezone.localdate(timezone=timezone.get_default_timezone())

    @property
    def ends_at(self) -> datetime:
        return datetime.combine(self.day + timedelta(days=1), time(), timezone.get_default_timezone())

    @property
    def is_over(self) -> bool:
        return self.day < self.today()

    def shows_cards_to(self, user_id: int | None) -> bool:
        """Once she has played it, or the day is over; but never while her own try goes on."""
        mine = self.tries.filter(players__user=user_id) if user_id else self.tries.none()
        return not mine.filter(ending="").exists() and (self.is_over or mine.exists())
