"""Who may sit, leave, host, play again and stand in. Each kind of room answers in one class."""

from datetime import timedelta

from django.db.models import Q

from accounts.models import User
from games.models import Member, MemberQuerySet, Room, Seat
from games.refusals import Code, Refused


def let_in(user_id: int, club_id: int | None = None) -> User:
    """For whatever gives someone a seat, an entry or a membership, inside its transaction.

    It locks the user, so a ban or a removal either comes first, or finds what was given and takes it away.
    """
    user = User.objects.locked(user_id, is_active=True)
    if user is None or (user.owner and not user.owner.is_active):
        raise Refused(Code.SHUT_OUT)
    if club_id and not Member.objects.of(user_id).current().filter(club=club_id).exists():
        raise Refused(Code.MEMBERS_ONLY)
    return user


class Policy:
    """A room that someone opened, for whoever has its link."""

    ROOMS = Q(arranged=False)

    plays_again = True
    leads_back = False
    """Whether people leave for the page that sent them here, and can't leave for the lobby."""
    people_stand_in = True
    """Whether a seat may change hands during a match, or a hand be shown to a spectator."""
    bot_stands_in_after: timedelta | None = None
    """With None, a bot plays for someone who is away only after a vote or two timeouts."""
    runs_itself = False
    """Whether it needs no host: sitting down is getting ready, a full table deals, and spectators queue."""
    stays_empty_for = timedelta(hours=2)
    longest_pause = timedelta(days=7)
    players_may_end = True
    """Whether a vote, leaving or a lapsed pause can end a match early. If not, a pause gives way to play."""
    has_practice = True
    """Whether someone who is alone with bots may have the coach, and take their time over a score sheet."""
    gives_advice = True
    """Whether 提示 may say what is best, and the coach be had."""
    match_waits_for = timedelta(minutes=30)
    """Once nobody is at it."""

    def __init__(self, room: Room) -> None:
        self.room = room

    def admits(self, user_id: int | None) -> bool:
        """To the room, and to its matches."""
        return self.room.club_id is None or self._member(user_id).current().exists()

    def name_of(self, user: User) -> str:
        return user.name

    def may_sit(self, user_id: int | None) -> bool:
        return True

    def may_host(self, user_id: int | None) -> bool:
        return user_id is not None and user_id == self.room.host_id

    def may_arrange(self, user_id: int | None) -> bool:
        """Whether someone who is seated may add bots and draw partners."""
        return self.may_host(user_id)

    def may_remove(self, user_id: int | None, seat: Seat) -> bool:
        return self.may_host(user_id)

    @property
    def waits_for_people(self) -> bool:
        """Whether play stops once nobody is there."""
        return self.bot_stands_in_after is None

    def _member(self, user_id: int | None) -> MemberQuerySet:
        return Member.objects.of(user_id).filter(club=self.room.club_id)


class Arranged(Policy):
    """One match among people chosen in advance. Other tables wait for it, so it waits for nobody."""

    ROOMS = Q(arranged=True)

    plays_again = people_stand_in = players_may_end = has_practice = gives_advice = False
    longest_pause = timedelta(minutes=10)
    leads_back = True
    bot_stands_in_after: timedelta = timedelta(seconds=60)

    def may_sit(self, user_id: int | None) -> bool:
        return False

    def may_host(self, user_id: int | None) -> bool:
        return False


class AtClub(Policy):
    """A club's table: for its members, by one of its rule sets, and all who sit at it are equals."""

    ROOMS = Q(rule_set__isnull=False)

    runs_itself = True
    has_practice = False
    stays_empty_for = timedelta(minutes=15)

    def name_of(self, user: User) -> str:
        return self._member(user.pk).values_list("name", flat=True).first() or user.name

    def may_host(self, user_id: int | None) -> bool:
        return False

    def may_arrange(self, user_id: int | None) -> bool:
        return True

    def may_remove(self, user_id: int | None, seat: Seat) -> bool:
        return bool(seat.bot) or seat.is_away


class Alone(Policy):
    """One match of one person's against bots, for her rank or for the daily deal."""

    ROOMS = ~Q(purpose="")
    plays_again = people_stand_in = gives_advice = False
    stays_empty_for = timedelta(minutes=5)
    # Its end is a loss, so a call to supper must not bring that about.
    match_waits_for = timedelta(days=7)

    def may_sit(self, user_id: int | None) -> bool:
        return False

    def may_host(self, user_id: int | None) -> bool:
        return False


def policy_of(room: Room) -> Policy:
    if room.purpose:
        return Alone(room)
    if room.rule_set_id:
        return AtClub(room)
    return Arranged(room) if room.arranged else Policy(room)
