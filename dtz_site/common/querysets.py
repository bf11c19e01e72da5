from typing import Self, TypeVar

from django.db import models

Row = TypeVar("Row", bound=models.Model)


class OfUsers(models.QuerySet[Row]):
    """For rows with a `user`."""

    def of(self, user_id: int | None) -> Self:
        """A visitor has no id and no rows. A plain filter would give them those of deleted people."""
        return self.filter(user=user_id) if user_id else self.none()

    def but_for(self, user_id: int | None) -> Self:
        return self.exclude(user=user_id) if user_id else self.all()
