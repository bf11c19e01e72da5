from django.db import migrations


class Migration(migrations.Migration):
    """Apart from the last, since PostgreSQL won't alter a table whose rows have just been changed."""

    dependencies = [("games", "0012_fill_claims_and_requests")]

    operations = [migrations.RemoveField("nameclaim", "steward_name")]
