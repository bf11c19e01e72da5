import json
import secrets
import zlib
from datetime import timedelta

from django.core.signing import b64_decode
from django.db import migrations
from django.utils import timezone

COOKIE_AGE = timedelta(days=400)


def sessions(apps):
    """Each with its data. The signature is not checked: a restore migrates before it has the secret key."""
    for session in apps.get_model("sessions", "Session").objects.filter(expire_date__gt=timezone.now()).iterator():
        payload = session.session_data.partition(":")[0].encode()
        try:
            data = b64_decode(payload.removeprefix(b"."))
            yield session, json.loads(zlib.decompress(data) if payload.startswith(b".") else data)
        except (ValueError, zlib.error):
            continue


def keep_phones_logged_in(apps, schema_editor):
    logins = apps.get_model("accounts", "Login")
    users = apps.get_model("accounts", "User").objects
    joined = {str(pk): moment for pk, moment in users.values_list("pk", "date_joined")}
    logins.objects.bulk_create(
        logins(
            phone=secrets.token_hex(16),
            user_id=int(data["_auth_user_id"]),
            role="owner",
            session_key=session.pk,
            proof=data.get("_auth_user_hash", ""),
            since=joined[data["_auth_user_id"]],
            used_at=session.expire_date - COOKIE_AGE,
        )
        for session, data in sessions(apps)
        if data.get("_auth_user_id") in joined
    )


def take_the_bots_mark_off_people(apps, schema_editor):
    for user in apps.get_model("accounts", "User").objects.filter(owner=None, nickname__startswith="🤖"):
        user.nickname = f"({user.nickname[:60]})"
        user.save(update_fields=["nickname"])


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_logins"), ("sessions", "0001_initial")]

    operations = [
        migrations.RunPython(keep_phones_logged_in, migrations.RunPython.noop),
        migrations.RunPython(take_the_bots_mark_off_people, migrations.RunPython.noop),
    ]
