"""Every route and socket action, tried by every kind of visitor. A new one fails until it has an entry."""

import json
from collections import Counter
from functools import partial

import pytest
from django.conf import settings
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from accounts.guests import create_guest
from accounts.models import User
from dtz_site.health.monitoring import MONITORS
from games.api.site import api, document
from games.clubs import membership
from games.daily.tries import todays_deal
from games.live.protocol import REQUESTS
from games.models import Club, Competition, Member, Message
from games.models.options import STANDARD
from games.puzzles.puzzle import collection
from games.table import changing, matches, seats
from games.table.actions import Invite, Watch
from games.table.opening import open_room
from tests.support.api import Program, bot, error_of
from tests.support.scenes import (
    ask,
    client_of,
    club_match,
    found_club,
    make_absent,
    play,
    quick_match,
    register,
    table_of,
    waiting_room,
)
from tests.support.sheets import keep_score
from tests.support.sockets import Screen, cards_in

pytestmark = pytest.mark.slow

ROLES = ("stranger", "guest", "spectator", "seat", "removed", "banned", "host")
ANYONE, NOBODY = set(ROLES), set()
LOGGED_IN = ANYONE - {"stranger", "banned"}
SEATED = {"host", "seat"}
MEMBERS = SEATED | {"spectator"}
# The same people are the members of a club, and the host is its steward.
STEWARD = {"host"}
HANDS = ["5S 6S 6S", "7H 8H", "9C 10C", "JD QD"]

# For each route: the method, and who is served.
ROUTES = {
    **dict.fromkeys(
        ("lobby", "rules", "room_list", "new_room", "room_meaning", "history", "upload", "leaderboard"),
        ("get", ANYONE),
    ),
    **dict.fromkeys(
        ("login", "signup", "password_reset", "password_reset_confirm", "room", "match", "record", "replay"),
        ("get", ANYONE),
    ),
    **dict.fromkeys(
        ("competitions", "new_competition", "competition", "standings_csv", "big_screen"), ("get", ANYONE)
    ),
    **dict.fromkeys(("learn", "lesson_step", "rules_card"), ("get", ANYONE)),
    **dict.fromkeys(("learn_again", "lesson_act"), ("post", ANYONE)),
    **dict.fromkeys(("manage_competition", "competition_rules"), ("get", {"host"})),
    "new_score_sheet": ("get", ANYONE),
    # The sheet is the club's. tests/scorekeeping has who may change it.
    **dict.fromkeys(("score_sheet", "score_picture", "score_record"), ("get", MEMBERS)),
    **dict.fromkeys(("score_deal", "score_change"), ("post", MEMBERS)),
    **dict.fromkeys(("club_year", "club_year_picture"), ("get", MEMBERS)),
    **dict.fromkeys(("quick_join", "practice", "play_on", "logout", "set_language"), ("post", ANYONE)),
    **dict.fromkeys(
        ("profile", "export_account", "delete_account", "password_change", "history_csv"), ("get", LOGGED_IN)
    ),
    **dict.fromkeys(("poll", "last_trick", "card_counter", "score_sheets"), ("get", MEMBERS)),
    **dict.fromkeys(
        ("recover", "after_arranged_match", "competition_of_room", "admin", "/metrics", "clip"),
        ("get", NOBODY),
    ),
    **dict.fromkeys(("fair_play", "new_club", "manifest", "match_picture", "club_of_room"), ("get", ANYONE)),
    **dict.fromkeys(("club", "club_claim", "club_manifest"), ("get", ANYONE)),
    **dict.fromkeys(
        ("club_live", "club_members", "club_member", "club_matches", "club_picture"), ("get", MEMBERS)
    ),
    **dict.fromkeys(("club_settings", "club_new_rules", "club_rules", "club_ruling"), ("get", STEWARD)),
    **dict.fromkeys(("club_answer", "club_link", "club_manage"), ("post", STEWARD)),
    **dict.fromkeys(("switch", "hand_back", "merge"), ("get", ANYONE)),
    **dict.fromkeys(("phones", "lend"), ("get", LOGGED_IN)),
    **dict.fromkeys(("club_play", "club_hear_calls", "club_time_answer"), ("post", MEMBERS)),
    **dict.fromkeys(("club_new_time", "club_time", "club_calendar", "club_time_seat"), ("get", MEMBERS)),
    # These show a visitor only what is her own. tests/clubs/test_calls.py has what that is.
    **dict.fromkeys(("my_call", "my_clubs", "club_seat"), ("get", ANYONE)),
    **dict.fromkeys(("talk", "table_voices"), ("get", MEMBERS)),
    "my_voice": ("get", LOGGED_IN),
    **dict.fromkeys(("my_recording", "my_photo"), ("post", LOGGED_IN)),
    # There is none to fetch. tests/media has who may.
    **dict.fromkeys(("speech", "reported_speech", "table_voice", "photo"), ("get", NOBODY)),
    **dict.fromkeys(
        ("puzzles", "next_puzzle", "my_mistake", "puzzle", "puzzle_in_theme", "puzzle_picture"),
        ("get", ANYONE),
    ),
    **dict.fromkeys(("puzzle_act", "puzzle_act_in_theme", "play_now"), ("post", ANYONE)),
    # tests/alone has who may see a daily deal, and tests/history whose a finding is.
    **dict.fromkeys(("daily", "daily_of", "rank_after", "expert"), ("get", ANYONE)),
    "hards_try": ("get", NOBODY),
    "retry": ("post", NOBODY),
    "news": ("get", LOGGED_IN),
    "second_table": ("post", ANYONE),
    # The room is no club's.
    "whom_to_call": ("get", NOBODY),
    "club_leave": ("post", ANYONE),
    "other_phone": ("post", LOGGED_IN),
    "/healthz": ("get", ANYONE),
    "preferences": ("post", LOGGED_IN),
    "act": ("post", MEMBERS),
    "room_options": ("get", {"host"}),
    "review": ("post", SEATED),
    "player": ("get", {"host"}),
    **dict.fromkeys(("api_signpost", "api_reference", "openapi"), ("get", ANYONE)),
    "invite_bot": ("get", MEMBERS),
    # They are all guests.
    "programs": ("get", NOBODY),
}
# In the API, "owner" is in the club, and owns "host" and "seat", the bots at the table. "invited" has not
# joined it. "reader" is the host's token that only reads. "other" and "other bot" are another person's.
PLAYING = {"host", "seat", "invited", "other bot"}
TOKENS = PLAYING | {"owner", "reader", "other"}
AT_THE_TABLE = {"host", "seat", "invited"}
NO_TOKEN = {"stranger", "cookie", "revoked", "banned", "banned owner's"}
# For each operation: the scene, its body, and who is served.
API = {
    **dict.fromkeys(
        ("me", "my_matches", "my_records", "my_clubs", "competitions", "leaderboard", "public_rooms"),
        ("waiting", None, TOKENS),
    ),
    **dict.fromkeys(("standings_of_club", "competition", "match", "record"), ("club", None, {"owner"})),
    **dict.fromkeys(("invitations", "my_rooms"), ("waiting", None, PLAYING)),
    "open_room": ("waiting", {"rules": {"mode": "four_decks", "players": 2}}, PLAYING),
    **dict.fromkeys(("room", "join", "leave"), ("waiting", None, AT_THE_TABLE)),
    "ready": ("waiting", {"on": True}, AT_THE_TABLE),
    "invite": ("waiting", {"name": "otherbot"}, {"host"}),
    "add_bot": ("waiting", {"level": "beginner"}, {"host"}),
    "remove": ("waiting", {"id": 0}, {"host"}),
    "start": ("ready", None, {"host"}),
    "move": ("playing", {"turn": "", "cards": ["5S"]}, {"host"}),
    "autoplay": ("playing", {"on": True}, {"host", "seat"}),
}
# For each action: the scene, its fields, and for whom it is done.
ACTIONS = {
    "play": ("playing", {"cards": "5S"}, {"host"}),
    "pass": ("following", {}, {"seat"}),
    "hint": ("playing", {}, {"host"}),
    "preview": ("playing", {"cards": "5S"}, MEMBERS),
    "swipe": ("playing", {"cards": "5S"}, MEMBERS),
    "continue": ("between deals", {}, SEATED),
    "autoplay": ("playing", {"on": True}, SEATED),
    "propose": ("playing", {"kind": "pause"}, SEATED),
    "vote": ("voting", {"agree": True}, SEATED),
    "resume": ("playing", {}, SEATED),
    # tests/table/test_coach.py has the tables at which these are done.
    "coach": ("playing", {"on": True}, NOBODY),
    "advised": ("playing", {}, SEATED),
    "undo": ("following", {}, NOBODY),
    "claim": ("playing", {"seat": 3}, {"spectator"}),
    "lend": ("playing", {}, SEATED),
    "take-back": ("playing", {}, NOBODY),
    "look": ("playing", {"seat": 0}, {"spectator"}),
    "end-looking": ("playing", {}, MEMBERS),
    "call": ("club with a free seat", {}, SEATED),
    "say": ("playing", {"text": "你好"}, MEMBERS),
    "throw": ("playing", {"thing": "tea", "seat": 3}, MEMBERS),
    "arrange": ("playing", {"groups": "6S 6S"}, SEATED),
    "report": ("playing", {}, MEMBERS),
    "leave": ("playing", {}, MEMBERS),
    "sit": ("free seat", {}, MEMBERS),
    "ready": ("waiting", {"on": True}, SEATED),
    "move": ("waiting", {"seat": 3}, SEATED),
    "add-bot": ("free seat", {"level": "beginner"}, {"host"}),
    "fill-with-bots": ("free seat", {"level": "beginner"}, {"host"}),
    "draw-partners": ("waiting", {}, {"host"}),
    "ask-for-next": ("club", {"on": True}, {"spectator"}),
    "give-way": ("club", {}, SEATED),
    "bot-level": ("free seat", {"level": "hard"}, {"host"}),
    "remove": ("free seat", {}, {"host"}),
    "remove-spectator": ("waiting", {}, {"host"}),
    "lock": ("waiting", {"on": True}, {"host"}),
    "start": ("waiting", {}, {"host"}),
}


def route_names(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from [pattern.namespace] if pattern.namespace else route_names(pattern.url_patterns)
        else:
            yield pattern.name


def api_operations():
    paths = document()["paths"]
    return {each["operationId"]: (method, path) for path in paths for method, each in paths[path].items()}


def test_every_route_and_action_has_an_entry():
    assert {*ROUTES, "api"} == {*route_names(get_resolver().url_patterns), *MONITORS}
    assert API.keys() == api_operations().keys()
    assert len(api.urls[0]) == len(API) + 1, "a route of the API that its document leaves out"
    assert ACTIONS.keys() == REQUESTS.keys()


def set_scene(scene):
    """The banned user holds seat 2, and seat 3 is away."""
    users = {role: create_guest(role) for role in ROLES if role != "stranger"}
    club = found_club(*(users[role] for role in ("host", "seat", "spectator", "removed", "banned")))
    membership.leave(club.members.get(user=users["removed"]), Member.Status.REMOVED)
    last = [] if scene.endswith("free seat") else [create_guest("away")]
    room = waiting_room(
        [users["host"], users["seat"], None if scene == "free seat" else users["banned"], *last],
        players=4,
        pick_seats=True,
        card_counter=True,
    )
    with changing(room.pk) as table:
        Watch().apply(table, users["spectator"].pk)
        seats.add_visitor(table, users["removed"].pk, "removed", removed=True)
        for seat in table.seats:
            seat.ready = True
        if scene.startswith("club"):
            table.room.club_id, table.room.rule_set_id = club.pk, club.rule_sets.get().pk
            table.seats[0].ready = False
            table.visitor(users["spectator"].pk).in_line_since = table.now if last else None
        elif scene not in ("waiting", "free seat"):
            matches.start(table, 0, [HANDS])
    ask(room, users["host"], "say", text="开始吧")
    if last:
        make_absent(room, 3, 100)
    if scene == "following":
        play(room, "5S")
    if scene == "voting":
        ask(room, users["banned"], "propose", kind="dissolve")
    if scene == "between deals":
        play(room, "5S", *["pass"] * 3, "6S 6S", *["pass"] * 3, "9C", "pass", "pass", "10C", "pass", "pass")
    clients = {role: client_of(users.get(role)) for role in ROLES}
    User.objects.filter(pk=users["banned"].pk).update(is_active=False)
    return room, users, clients


def undone(call):
    """Each visitor finds the scene as it was set."""
    with transaction.atomic():
        result = call()
        transaction.set_rollback(True)
    return result


def test_routes(database):
    room, users, clients = set_scene("playing")
    match = quick_match([users["host"], users["seat"]])
    competition = Competition.objects.create(name="杯", options=STANDARD, rounds=1, organiser=users["host"])
    club = Club.objects.get()
    keeper = keep_score(users["host"], ["host", "seat"], club)
    keeper.deal("0", 50, 50)
    arguments = {
        "match_key": keeper.match.key,
        "member_id": club.members.first().pk,
        "appointment_id": club.appointments.create(
            rule_set=club.rule_sets.get(), first_at=timezone.now(), time_zone="UTC"
        ).pk,
        "rule_set_id": club.rule_sets.get().pk,
        "number": room.number,
        "key": match.key,
        "user_id": users["host"].pk,
        "token": "x",
        "name": "bomb",
        "message_id": 0,
        "recording_id": 1,
        "uidb64": "x",
        "slug": "beating",
        "step": 1,
        "theme": "race",
        "deal_id": todays_deal().pk,
    }
    own = {"host": Counter(HANDS[0].split()), "seat": Counter(HANDS[1].split())}
    for name, (method, allowed) in sorted(ROUTES.items(), key=lambda route: route[0] == "logout"):
        key = (
            {"key": competition.key}
            if name
            in ("competition", "standings_csv", "big_screen", "manage_competition", "competition_rules")
            else {}
        )
        key = {"key": club.key} if name.startswith("club") else key
        key = {"key": keeper.match.key} if name.startswith("score_") and name != "score_sheets" else key
        key = {"key": next(iter(collection()))} if name.startswith("puzzle") else key
        address = (
            name
            if name in MONITORS
            else "/admin/"
            if name == "admin"
            else address_of(name, {**arguments, **key})
        )
        served = set()
        for role, client in clients.items():
            session = (
                client.cookies.get(settings.SESSION_COOKIE_NAME)
                and client.cookies[settings.SESSION_COOKIE_NAME].value
            )
            client.cookies.pop("messages", None)
            response = undone(partial(getattr(client, method), address))
            client.cookies[settings.SESSION_COOKIE_NAME] = session or ""
            text = response.getvalue().decode()
            assert response.status_code in (200, 204, 302, 403, 404, 422) or name == "/healthz", (name, role)
            if not (
                response.status_code in (403, 404)
                or "/login/" in response.get("Location", "")
                or '"gone":true' in text.replace(" ", "")
                # Turned away to the club's link, with nothing to tell.
                or (
                    response.get("Location") == club.get_absolute_url()
                    and not response.cookies.get("messages")
                )
            ):
                served.add(role)
            if address.startswith("/r/"):
                assert not Counter(cards_in(text)) - own.get(role, Counter()), (name, role)
            assert "7H 8H" not in text
        assert served == allowed, name


def address_of(name, arguments):
    parameters = get_resolver().reverse_dict[name][0][0][1]
    return reverse(name, kwargs={parameter: arguments[parameter] for parameter in parameters})


@pytest.mark.parametrize("action", ACTIONS)
def test_actions(database, action):
    """By POST, which shares the socket's table of actions; who may hold a socket is in test_sockets.py."""
    scene, fields, allowed = ACTIONS[action]
    room, _users, clients = set_scene(scene)
    table = table_of(room)
    ids = {
        "deal": table.deal,
        "vote": table.vote and table.vote.pk,
        "occupant": (table.visitors[0] if action in ("remove-spectator", "lend") else table.seat_at(2)).pk,
        "message": Message.objects.get().pk,
    }
    body = json.dumps({"action": action, "version": table.turn, **ids, **fields})
    done = set()
    for role, client in clients.items():
        response = undone(
            partial(client.post, f"/r/{room.number}/act/", body, content_type="application/json")
        )
        header = Screen().take(response.content.decode())
        reply = header.get("reply", {})
        if (
            reply.get("done")
            or reply.get("hints")
            or reply.get("label")
            or reply.get("cards")
            or (action == "leave" and role in MEMBERS and header.get("gone"))
        ):
            done.add(role)
    assert done == allowed


def set_api_scene(scene):
    owner, other, outlaw = (register(name) for name in ("owner", "other", "outlaw"))
    programs = {role: bot(role, owner) for role in ("host", "seat", "invited", "banned")}
    host = programs["host"].user
    programs |= {"owner": Program(owner), "reader": Program(host), "revoked": Program(host, "play")}
    programs |= {
        "other": Program(other),
        "other bot": bot("otherbot", other),
        "banned owner's": bot("his", outlaw),
    }
    host.tokens.last().delete()
    User.objects.filter(pk__in=[outlaw.pk, programs["banned"].user.pk]).update(is_active=False)
    room = open_room(host, {"mode": "four_decks", "players": 4 if scene == "waiting" else 2})
    with changing(room.pk) as table:
        seats.occupy(table, 1, programs["seat"].user).ready = True
        if scene == "waiting":
            Invite("invited").apply(table, host.pk)
        if scene == "playing":
            matches.start(table, 0, [HANDS[:2]])
    clients = {role: program.client for role, program in programs.items()}
    return room, owner, {**clients, "stranger": client_of(None), "cookie": client_of(host)}


@pytest.mark.parametrize("scene", ["waiting", "ready", "playing", "club"])
def test_the_api(database, scene):
    room, owner, clients = set_api_scene(scene)
    assert clients.keys() == TOKENS | NO_TOKEN
    keys, table = {}, table_of(room)
    if scene == "club":
        club = found_club(owner, fellow := register("fellow"))
        cup = Competition.objects.create(name="杯", options=STANDARD, rounds=1, club=club)
        keys = {"clubs": club.key, "competitions": cup.key, "matches": club_match(club, [owner, fellow]).key}
    known = {"turn": table.turn, "id": table.seat_at(1).pk}
    for name, (method, path) in api_operations().items():
        its_scene, body, allowed = API[name]
        if its_scene != scene:
            continue
        address = path.format(number=room.number, key=keys.get(path.split("/")[3]))
        sent = json.dumps({field: known.get(field, value) for field, value in body.items()}) if body else ""
        served = set()
        for role, client in clients.items():
            response = undone(partial(client.generic, method, address, sent, "application/json"))
            if response.status_code < 300:
                served.add(role)
                assert scene != "playing" or role == "seat" or b'"7H"' not in response.getvalue()
            else:
                assert (error_of(response) == (401, "bad_token")) == (role in NO_TOKEN), (name, role)
        assert served == allowed, name
