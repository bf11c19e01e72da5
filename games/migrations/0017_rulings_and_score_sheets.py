import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

UNCOUNTED = [
    ("void", "Not in the standings: a steward has voided it."),
    ("unfinished", "Not in the standings until it has ended."),
    ("no_deal", "Not in the standings: no deal was finished."),
    ("one_side", "Not in the standings: members did not sit on two sides."),
]
KINDS = [
    ("void", "%(name)s voided this match."),
    ("restore", "%(name)s brought this match back."),
    ("give", "%(name)s gave the result of %(seat)s's seat to %(member)s."),
    ("take", "%(name)s took the result of %(seat)s's seat out of the standings."),
    ("correct", "%(name)s changed the score sheet, which had ended at %(totals)s."),
]


def key():
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def user():
    return "user", models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")


class Migration(migrations.Migration):
    dependencies = [("games", "0016_no_loose_flags"), migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        migrations.CreateModel(
            "Ruling",
            [
                key(),
                user(),
                ("club", models.ForeignKey("games.club", models.CASCADE, related_name="rulings")),
                ("match", models.ForeignKey("games.match", models.CASCADE, related_name="rulings")),
                ("kind", models.CharField(choices=KINDS, max_length=7)),
                ("facts", models.JSONField()),
                ("reason", models.CharField(blank=True, max_length=100)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.CreateModel(
            "ScoreSheet",
            [
                key(),
                user(),
                ("match", models.OneToOneField("games.match", models.CASCADE, related_name="score_sheet")),
                ("deals", models.JSONField(default=list)),
                ("ended_early", models.BooleanField(default=False)),
            ],
        ),
        migrations.RemoveConstraint("clubresult", "one_club_result_a_member"),
        *(migrations.RemoveField("clubresult", name) for name in ("decided", "place", "total")),
        migrations.RenameField("clubresult", "xi", "xi_text"),
        migrations.AddField("clubresult", "xi", models.PositiveSmallIntegerField(null=True)),
        migrations.AddField("clubresult", "comeback", models.PositiveIntegerField(default=0)),
        migrations.AddField("clubresult", "index", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("clubresult", "uncounted", models.CharField(blank=True, choices=UNCOUNTED, max_length=10)),
        migrations.AddField("clubresult", "won", models.BooleanField(default=False)),
        migrations.AlterField(
            "clubresult",
            "member",
            models.ForeignKey("games.member", models.CASCADE, db_index=False, null=True, related_name="results"),
        ),
        migrations.AddField("clubstanding", "net_sixths", models.BigIntegerField(default=0)),
        migrations.AddField("entrant", "refused", models.BooleanField(default=False)),
        migrations.AddField("match", "offline", models.BooleanField(default=False, verbose_name="real cards")),
        migrations.AddField("result", "won", models.BooleanField(default=False)),
    ]
