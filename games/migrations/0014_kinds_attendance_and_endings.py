from django.db import migrations, models

KINDS = [("person", "Person"), ("bot_account", "Bot Account"), ("house_bot", "House Bot")]
ATTENDANCES = [(each, each.title()) for each in ("here", "silent", "invited", "expected", "missing", "left", "withdrawn")]
ENDINGS = [
    ("", "In play"),
    ("played_out", "Finished"),
    ("unattended", "Nobody came"),
    ("dissolved", "Dissolved"),
    ("abandoned", "Abandoned"),
    ("called_off", "Ended by an admin or the organiser"),
    ("lapsed", "The pause ran out, so nobody wins"),
]


class Migration(migrations.Migration):
    dependencies = [("games", "0013_no_steward_name")]

    operations = [
        *(
            migrations.AddField(model, "kind", models.CharField(max_length=11, choices=KINDS, default="person"))
            for model in ("seat", "player", "result")
        ),
        migrations.AddField("seat", "attendance", models.CharField(max_length=9, choices=ATTENDANCES, default="here")),
        migrations.AddField(
            "match", "ending", models.CharField("status", max_length=10, choices=ENDINGS, default="", blank=True)
        ),
    ]
