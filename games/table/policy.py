"""Who may sit, leave, host, play again and stand in. Each kind of room answers in one class."""

from datetime import timedelta

from django.db.models import Q

from games.models import Room


class Policy:
    """A room that someone opened, for whoever has its link."""

    ROOMS = Q(arranged=False)

    plays_again = True
    leads_back = False
    """Whether people leave for the page that sent them here, and can't leave for the lobby."""
    people_stand_in = True
    """Whether someone may ask the table for a seat whose holder is away."""
    bot_stands_in_after: timedelta | None = None
    """With None, a bot plays for someone who is away only after a vote or two timeouts."""

    def __init__(self, room: Room) -> None:
        self.room = room

    def may_sit(self, user_id: int | None) -> bool:
        return True

    def may_host(self, user_id: int | None) -> bool:
        return user_id is not None and user_id == self.room.host_id

    @property
    def waits_for_people(self) -> bool:
        """Whether play stops once nobody is there."""
        return self.bot_stands_in_after is None


class Arranged(Policy):
    """One match among people chosen in advance. Other tables wait for it, so it waits for nobody."""

    ROOMS = Q(arranged=True)

    plays_again = people_stand_in = False
    leads_back = True
    bot_stands_in_after = timedelta(seconds=60)

    def may_sit(self, user_id: int | None) -> bool:
        return False

    def may_host(self, user_id: int | None) -> bool:
        return False


def policy_of(room: Room) -> Policy:
    return Arranged(room) if room.arranged else Policy(room)
