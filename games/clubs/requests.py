"""Who is waiting for a steward's answer, and telling the stewards who are at a table."""

from games.models import Club, Member, Seat

from . import claims, tables


def names_waiting(club: Club) -> list[str]:
    asking = club.members.filter(status=Member.Status.ASKING).values_list("name", flat=True)
    return [*asking, *claims.unanswered(club).values_list("member__name", flat=True)]


def call_stewards(club: Club) -> None:
    """A steward at a table does not see the club's page. To be called whenever the waiting ones change."""
    waiting = names_waiting(club)
    stewards = club.members.stewards().values_list("user", flat=True)
    told_before = (
        Seat.objects.filter(room__club=club).exclude(room__knocking="").values_list("user", flat=True)
    )
    for table in tables.tables_with(club.pk, [*stewards, *told_before]):
        table.room.knocking = waiting[-1] if waiting else ""
        if waiting:
            table.tell_everyone("knocks", waiting[-1])
