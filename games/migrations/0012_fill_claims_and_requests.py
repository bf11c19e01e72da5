from collections import defaultdict
from importlib import import_module

from django.db import migrations

sessions = import_module("accounts.migrations.0004_logins_from_sessions").sessions


def tie_claims_to_phones(apps, schema_editor):
    claims = apps.get_model("games", "NameClaim").objects
    logins = apps.get_model("accounts", "Login").objects
    askers = defaultdict(list)
    for session, data in sessions(apps):
        if "name_claim" in data:
            askers[tuple(data["name_claim"])].append(session.pk)
        # The phone came by that claim, or has answered it.
        for claim in claims.filter(pk=data["known_claim"]) if "known_claim" in data else ():
            logins.filter(session_key=session.pk).update(since=claim.changed_at)
    for (club_id, claim_id), keys in askers.items():
        # Two can hold one id after a restore. Both must then ask again.
        if len(keys) == 1:
            claims.filter(pk=claim_id, member__club=club_id).update(session_key=keys[0])


def find_stewards(apps, schema_editor):
    members = apps.get_model("games", "Member").objects
    for claim in apps.get_model("games", "NameClaim").objects.exclude(steward_name=""):
        named = members.filter(club=claim.member.club_id, name=claim.steward_name).order_by("-is_steward")
        claim.steward_id = named.values_list("user", flat=True).first()
        claim.save(update_fields=["steward"])


def note_what_askers_were(apps, schema_editor):
    """Whoever may have been removed is taken to need approval still, and can't reopen the club."""
    asking = apps.get_model("games", "Member").objects.filter(status="asking")
    asking.filter(results__isnull=False).update(former_status="declined")
    asking.filter(club__on_approval=False).update(former_status="declined")


def take_the_bots_mark_off_members(apps, schema_editor):
    for member in apps.get_model("games", "Member").objects.filter(name__startswith="🤖"):
        member.name = f"({member.name})"
        member.save(update_fields=["name"])


class Migration(migrations.Migration):
    dependencies = [("games", "0011_claims_and_requests")]

    operations = [
        migrations.RunPython(each, migrations.RunPython.noop)
        for each in (tie_claims_to_phones, find_stewards, note_what_askers_were, take_the_bots_mark_off_members)
    ]
