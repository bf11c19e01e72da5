from django.db import migrations, models

LEVELS = [("easy", "Easy"), ("beginner", "Beginner"), ("normal", "Normal"), ("hard", "Hard")]


class Migration(migrations.Migration):
    dependencies = [("games", "0006_stored_verdicts")]

    operations = [
        migrations.AlterField(
            "competition", "bot", models.CharField("bot", max_length=8, choices=LEVELS, default="normal")
        ),
        *(
            migrations.AlterField(name, "bot", models.CharField("bot", max_length=8, blank=True, choices=LEVELS))
            for name in ("player", "result", "seat")
        ),
    ]
