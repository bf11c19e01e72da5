from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0018_standings_by_net_score")]

    operations = [
        migrations.RemoveField("clubresult", "xi_text"),
        migrations.AddConstraint("clubresult", models.UniqueConstraint("match", "index", name="one_club_result_a_seat")),
    ]
