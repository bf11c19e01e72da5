from django.db import migrations
from django.db.models import F


def fill_kinds(apps, schema_editor):
    apps.get_model("games", "Seat").objects.filter(user=None, bot="").update(bot="normal")
    apps.get_model("games", "Seat").objects.exclude(user=None).update(bot="")
    for name in ("Seat", "Player", "Result"):
        rows = apps.get_model("games", name).objects
        rows.filter(avatar="🤖").update(kind="bot_account")
        rows.exclude(bot="").update(kind="house_bot")


def fill_attendance(apps, schema_editor):
    """Each line overrules those before it."""
    seats = apps.get_model("games", "Seat").objects
    seats.exclude(away_since=None).update(attendance="silent")
    seats.filter(awaited=True).update(attendance="invited")
    seats.filter(awaited=True, room__arranged=True).update(attendance="expected")
    seats.filter(left=True).update(attendance="left")
    seats.filter(left=True, awaited=True).update(attendance="withdrawn")
    seats.exclude(attendance="here").filter(away_since=None).update(away_since=F("seen_at"))


def fill_endings(apps, schema_editor):
    """Each line overrules those before it."""
    matches = apps.get_model("games", "Match").objects
    finished, dissolved = matches.filter(status="finished"), matches.filter(status="dissolved")
    finished.update(ending="played_out")
    finished.filter(decided=False, settled_at__isnull=False).update(ending="unattended")
    dissolved.update(ending="dissolved")
    dissolved.filter(lapsed=True).update(ending="lapsed")
    dissolved.filter(called_off=True).update(ending="called_off")
    dissolved.filter(decided=True).update(ending="abandoned")


class Migration(migrations.Migration):
    dependencies = [("games", "0014_kinds_attendance_and_endings")]

    operations = [
        migrations.RunPython(each, migrations.RunPython.noop) for each in (fill_kinds, fill_attendance, fill_endings)
    ]
