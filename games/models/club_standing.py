"""What each match gave a club's members, and running sums, so that no page has to add matches up."""

from django.db import models

from .club import Member


class ClubResult(models.Model):
    club = models.ForeignKey("Club", models.CASCADE, related_name="results", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="results", db_index=False)
    match = models.ForeignKey("Match", models.CASCADE, related_name="club_results", db_index=False)
    evening = models.DateField()
    side = models.PositiveSmallIntegerField()
    place = models.PositiveSmallIntegerField()
    # As the match's.
    decided = models.BooleanField()
    total = models.IntegerField()
    # One card of the highest 喜 with which the member took a trick, and the deal that it was in.
    xi = models.CharField(max_length=3, blank=True)
    xi_deal = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("match", "member", name="one_club_result_a_member")]
        indexes = [
            models.Index(fields=["club", "-evening", "-match"], name="club_result_latest"),
            models.Index(fields=["member", "-evening", "-match"], name="member_result_latest"),
        ]

    def __str__(self) -> str:
        return f"{self.match_id}/{self.member_id}"


class PeriodSum(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    # The key of a `games.clubs.periods.Period`.
    period = models.CharField(max_length=20)
    matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


class ClubStanding(PeriodSum):
    total = models.BigIntegerField(default=0)
    biggest_xi = models.ForeignKey(ClubResult, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("member", "period", name="one_standing_a_period")]

    def __str__(self) -> str:
        return f"{self.member_id}/{self.period}"


class ClubPairing(PeriodSum):
    """Partners win together. Against an opponent, a win is a better place."""

    other = models.ForeignKey(Member, models.CASCADE, related_name="+")
    as_partners = models.BooleanField()
    losses = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint("member", "period", "as_partners", "other", name="one_pairing_a_period")
        ]
        indexes = [
            models.Index(fields=["member", "period", "as_partners", "-wins", "matches"], name="best_partner")
        ]

    def __str__(self) -> str:
        return f"{self.member_id}/{self.other_id}/{self.period}"
