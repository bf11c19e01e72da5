"""Gives stored results the places that their ratings went by. No rating changes."""

from itertools import permutations

from django.db import migrations
from django.db.models import Count, F, Q

PLACE_COLUMNS = ("firsts", "seconds", "thirds")


def correct(apps, schema_editor):
    Match, Player = apps.get_model("games", "Match"), apps.get_model("games", "Player")
    Match.objects.filter(Q(status="finished", settled_at__isnull=False) | Q(rating_order__isnull=False)).update(
        decided=True
    )
    for match in Match.objects.filter(status="in_progress", waiting_since=None):
        last_move = match.moves.order_by("number").last()
        match.stopped_since = last_move.at if last_move else match.started_at
        match.save(update_fields=["stopped_since"])
    abandoned = Player.objects.filter(abandoned_at__isnull=False)
    abandoned.update(absence="gone")
    for match in Match.objects.filter(pk__in=abandoned.values("match"), rating_order__isnull=False, called_off=False):
        results = list(match.results.all())
        if match.status == "finished":
            count(apps, match, results, -1)
        place_anew(match, results)
        count(apps, match, results, 1)
    mark_what_bots_played(apps)


def place_anew(match, results):
    gone = {each.index: each.abandoned_at.timestamp() for each in match.players.all() if each.abandoned_at}
    orders = {}
    for side in {result.side for result in results}:
        own = [result for result in results if result.side == side]
        moments = [gone[result.index] for result in own if result.index in gone]
        orders[side] = (1, -min(moments)) if moments else (0, own[0].place)
    for result in results:
        result.place = 1 + sum(order < orders[result.side] for order in orders.values())
        if result.index in gone:
            result.absence = "gone"
        elif orders[result.side][0]:
            result.rating_rule = "spared"
        result.save(update_fields=["place", "absence", "rating_rule"])


def count(apps, match, results, sign):
    """Adds a match to its players' statistics, or takes it out."""
    people = [result for result in results if result.user_id and match.in_statistics]
    for result in people:
        counts = {"matches": 1, PLACE_COLUMNS[result.place - 1]: 1, **result.bonus_shapes}
        add(apps.get_model("games", "Career"), counts, sign, user_id=result.user_id, players=len(results))
    for mine, theirs in permutations(people, 2):
        partners = mine.side == theirs.side
        counts = {"matches": 1, "wins": int(mine.place == 1 if partners else mine.place < theirs.place)}
        pair = {"user_id": mine.user_id, "other_id": theirs.user_id, "as_partners": partners}
        add(apps.get_model("games", "Pairing"), counts, sign, **pair)


def add(model, counts, sign, **key):
    row, _created = model.objects.get_or_create(**key)
    for column, more in counts.items():
        setattr(row, column, max(0, getattr(row, column) + sign * more))
    row.save()


def mark_what_bots_played(apps):
    Move = apps.get_model("games", "Move")
    seats = Move.objects.exclude(by="copied").order_by().values("match", "seat")
    counted = seats.annotate(own=Count("pk", filter=Q(by="person")), others=Count("pk", filter=~Q(by="person")))
    by_seat = {}
    for match_id, seat in counted.filter(others__gt=F("own")).values_list("match", "seat"):
        by_seat.setdefault(seat, []).append(match_id)
    for seat, match_ids in by_seat.items():
        for start in range(0, len(match_ids), 500):
            for name in ("Player", "Result"):
                rows = apps.get_model("games", name).objects.filter(match__in=match_ids[start : start + 500])
                rows.filter(index=seat, bot="").exclude(match__status="in_progress").update(by_bot=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0005_verdicts_and_organising")]

    operations = [migrations.RunPython(correct, migrations.RunPython.noop)]
