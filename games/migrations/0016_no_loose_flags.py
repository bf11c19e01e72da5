from django.db import migrations, models
from django.db.models import Q


class Migration(migrations.Migration):
    dependencies = [("games", "0015_fill_kinds_attendance_and_endings")]

    operations = [
        migrations.RemoveIndex("match", "match_status"),
        *(migrations.RemoveField("match", name) for name in ("called_off", "decided", "lapsed", "status")),
        *(migrations.RemoveField("seat", name) for name in ("awaited", "left")),
        migrations.AddIndex("match", models.Index(fields=["ending", "-id"], name="match_ending")),
        migrations.AddConstraint(
            "seat",
            models.CheckConstraint(
                condition=Q(attendance="here", away_since=None) | (~Q(attendance="here") & ~Q(away_since=None)),
                name="seat_is_away_since",
            ),
        ),
        migrations.AddConstraint(
            "seat",
            models.CheckConstraint(
                condition=(Q(kind="house_bot", user=None) & ~Q(bot=""))
                | (~Q(kind="house_bot") & Q(user__isnull=False, bot="")),
                name="seat_has_one_occupant",
            ),
        ),
    ]
