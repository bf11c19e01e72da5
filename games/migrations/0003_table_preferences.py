from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0002_faults_and_lapsed_spectators")]

    operations = [
        migrations.AddField("preferences", "speech", models.BooleanField("Call the plays aloud", default=True)),
        migrations.AddField("preferences", "large_text", models.BooleanField("Large text", default=False)),
        migrations.AddField("preferences", "smart_taps", models.BooleanField("Help me pick cards", default=True)),
        migrations.AlterField(
            "preferences", "auto_pass", models.BooleanField("Pass by itself when I can't beat", default=True)
        ),
    ]
