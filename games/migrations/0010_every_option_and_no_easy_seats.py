from django.db import migrations, models

# The options that came after the first release, and were stored only where they had been changed.
DEFAULTS = {
    "dizha": True,
    "suit_order": True,
    "high_runs": False,
    "xi_accumulates": False,
    "place_unit": 80,
    "tongzi_from": "K",
}
COLUMNS = {"room": "rules", "match": "rules", "competition": "options", "ruleset": "options"}


def write_every_option(apps, schema_editor):
    for name, column in COLUMNS.items():
        rows = apps.get_model("games", name).objects
        # A site has few different sets of rules, and many rows of each. Damaged ones are left as they are.
        for stored in list(rows.order_by().values_list(column, flat=True).distinct()):
            if isinstance(stored, dict) and (missing := [key for key in DEFAULTS if key not in stored]):
                whole = {**stored, **{key: DEFAULTS[key] for key in missing}}
                rows.filter(**{column: stored}).update(**{column: whole})


def replace_easy(apps, schema_editor):
    """Wherever it still has a move to make."""
    for name, unfinished in (
        ("seat", {}),
        ("competition", {}),
        ("player", {"match__status": "in_progress"}),
    ):
        apps.get_model("games", name).objects.filter(bot="easy", **unfinished).update(bot="beginner")


class Migration(migrations.Migration):
    dependencies = [("games", "0009_origins_and_good_moves")]

    operations = [
        migrations.AlterField(
            "competition",
            "bot",
            models.CharField(
                "bot",
                max_length=8,
                choices=[("beginner", "Beginner"), ("normal", "Normal"), ("hard", "Hard")],
                default="normal",
            ),
        ),
        migrations.RunPython(write_every_option, migrations.RunPython.noop),
        migrations.RunPython(replace_easy, migrations.RunPython.noop),
    ]
