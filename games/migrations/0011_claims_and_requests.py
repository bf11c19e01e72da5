from django.conf import settings
from django.db import migrations, models

STATUSES = [
    ("asking", "Waiting for approval"),
    ("declined", "Declined"),
    ("in", "Member"),
    ("left", "Has left"),
    ("removed", "Removed"),
]


def person(**options):
    return models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, **options)


class Migration(migrations.Migration):
    dependencies = [("games", "0010_every_option_and_no_easy_seats"), ("accounts", "0004_logins_from_sessions")]

    operations = [
        migrations.AddField("member", "former_status", models.CharField(max_length=8, choices=STATUSES, blank=True)),
        migrations.AddField("nameclaim", "session_key", models.CharField(max_length=40, blank=True, db_index=True)),
        migrations.AddField("nameclaim", "steward", person(related_name="+")),
        migrations.AddField("nameclaim", "was_shown", models.BooleanField(default=False)),
        migrations.AddField("nameclaim", "is_agreed", models.BooleanField(default=False)),
        migrations.AlterField("message", "user", person(related_name="messages", verbose_name="user")),
    ]
