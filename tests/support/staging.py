"""Setting scenes in a running site's database, and reading what it stored. Call these through `Backstage`."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.guests import create_guest, delete_user, recovery_path
from accounts.models import Login, SiteSettings, User
from dtz_site.health import parts
from games import bots, chance
from games.clubs import counting
from games.history.records import record_of
from games.history.reviews import request_review
from games.media import recordings
from games.models import (
    Career,
    ClubPairing,
    ClubResult,
    ClubStanding,
    Competition,
    Match,
    Message,
    Move,
    Preferences,
    Pulse,
    Result,
    Review,
    Room,
)
from games.models.options import STANDARD
from games.table import actions, changing
from games.table.clock import jobs
from games.table.opening import open_room as open_room_for
from games.table.store import reading

from . import api, sabotage, scenes


def session_of(user):
    return scenes.client_of(user).cookies["sessionid"].value


def talkative_guest(lines):
    """Two sessions of hers."""
    guest = create_guest("话多")
    room = scenes.waiting_room([guest])
    Message.objects.bulk_create(Message(room=room, user=guest, text="好") for _line in range(lines))
    return session_of(guest), session_of(guest)


def lose_phone(session):
    Login.objects.filter(session_key=session).update(used_at=F("used_at") - timedelta(days=3))


def owner_session(password):
    return session_of(User.objects.create_superuser("站长", password=password))


def admin_session():
    return session_of(User.objects.get_or_create(username="admin", is_staff=True, is_superuser=True)[0])


def start_match(names, hands=None, preferences=None, registered=False, **options):
    """None, or a level, is a bot. Returns the room's number, and a session for each person."""
    create = scenes.register if registered else create_guest
    sitters = [name if name in (None, *bots.LEVELS) else create(name) for name in names]
    people = [sitter for sitter in sitters if isinstance(sitter, User)]
    for person in people:
        # A page that passed by itself would race a test's own moves.
        Preferences.objects.create(user=person, **{"auto_pass": False, **(preferences or {})})
    return scenes.start_match(sitters, hands, **options).number, [session_of(person) for person in people]


def _room(number):
    return Room.objects.filter(number=number).latest("id")


def stored(number):
    """The room's latest match."""
    match = Match.objects.filter(room=_room(number)).latest("id")
    return {
        "key": match.key,
        "status": match.status,
        "due_at": match.due_at,
        "record": record_of(match),
        "hands": [deal.hands for deal in match.deals.all()],
        "moves": list(Move.objects.filter(match=match).values("deal_number", "seat", "cards", "by", "at")),
        "results": list(Result.objects.filter(match=match).values("index", "name", "total", "end_reward")),
    }


def make_absent(number, index, seconds):
    scenes.make_absent(_room(number), index, seconds)


def give_face(number, index, avatar):
    with changing(_room(number).pk) as table:
        table.seat_at(index).avatar = avatar


def play(number, *cards):
    scenes.play(_room(number), *cards)


def finished_match(names, **options):
    number, sessions = start_match(names, **options)
    scenes.play_out(_room(number))
    return stored(number)["key"], sessions


def guest_session(name):
    return session_of(create_guest(name))


def user_id(nickname):
    return User.objects.get(nickname=nickname).pk


def session_named(nickname):
    return session_of(User.objects.get(nickname=nickname))


def unsound_matches():
    """What is wrong with any match whose stored state differs from its replayed log."""
    faults = []
    for match_id, room_id in Match.objects.values_list("pk", "room_id"):
        # Under the room's lock, or a move between two reads would look like a gap in the log.
        with transaction.atomic():
            list(Room.objects.select_for_update().filter(pk=room_id))
            faults += [f"match {match_id}: {fault}" for fault in _faults(Match.objects.get(pk=match_id))]
    return faults


def _faults(match):
    if list(match.moves.values_list("number", flat=True)) != list(range(1, match.version + 1)):
        yield "its moves are not numbered from 1 to its version"
        return
    try:
        *_earlier, replayed = reading.replay_deals(match)
    except ValueError as error:
        yield f"its log does not replay: {error}"
        return
    if reading.read_games([match], {})[match.pk] != replayed or match.status != replayed.status:
        yield "its stored state is not its replayed log"
    totals = [
        replayed.report()["total"][replayed.rules.side_of(seat)] for seat in range(replayed.rules.players)
    ]
    if [result.total for result in match.results.all()] != (totals if match.settled_at else []):
        yield "its results are not those of its log"


def standings_equal_a_recount():
    """As if each of the clubs' matches were settled now."""

    def figures():
        standing = "matches", "wins", "total", "net_sixths", "biggest_xi__match", "biggest_xi__xi"
        seat = "member", "evening", "uncounted", "won", "xi", "xi_deal", "comeback"
        return (
            set(ClubStanding.objects.values_list("member", "period", *standing)),
            set(
                ClubPairing.objects.values_list(
                    "member", "period", "other", "as_partners", "matches", "wins", "losses"
                )
            ),
            set(ClubResult.objects.filter(member__user__isnull=False).values_list("match", "index", *seat)),
        )

    stored = figures()
    with transaction.atomic():
        for model in (ClubStanding, ClubPairing, ClubResult):
            model.objects.all().delete()
        for match in Match.objects.exclude(settled_at=None):
            counting.count_match(match, reading.replay_deals(match))
        recounted = figures()
        transaction.set_rollback(True)
    return all(stored) and stored == recounted


def all_over(numbers):
    return not Match.objects.in_play().filter(room__number__in=numbers).exists()


def all_settled():
    return not Match.objects.filter(settled_at=None).exists()


def whole_log(numbers):
    """Every move, and how the matches of these rooms ended."""
    return {
        "matches": {
            match.pk: (match.status.value, match.settled_at is not None)
            for match in Match.objects.filter(room__number__in=numbers)
        },
        "moves": {
            (match, number): rest
            for match, number, *rest in Move.objects.values_list(
                "match", "number", "seat", "cards", "by", "at"
            )
        },
        "seats_settled": Result.objects.filter(user__isnull=False, match__ending="played_out").count(),
        "seats_counted": sum(Career.objects.values_list("matches", flat=True)),
    }


def age_probes(seconds):
    Pulse.objects.filter(role__in=jobs.QUEUES).update(at=timezone.now() - timedelta(seconds=seconds))


def processes_are_alive():
    return parts.is_alive(Pulse.WEB) and parts.is_alive(Pulse.SWEEPER)


def post_notice(text):
    SiteSettings(notice=text).save()


def change_quietly(nickname, **fields):
    User.objects.filter(nickname=nickname).update(**fields)


def poison(number):
    return sabotage.poison(number)


def mend(number):
    sabotage.mend(number)


def room_status(number):
    return _room(number).status


def recovery_link(name):
    return recovery_path(create_guest(name))


def last_seen(nickname, days_ago):
    change_quietly(nickname, last_seen=timezone.now() - timedelta(days=days_ago))


def open_room(host):
    return scenes.waiting_room([create_guest(host)]).number


def new_club(names, matches=0, players=2):
    """Its key, and a session for each member. Whoever comes first in `names` is its steward."""
    people = [create_guest(name) for name in names]
    # The longest clock, so that no turn runs out while a slow machine is busy with another page.
    club = scenes.found_club(*people, players=players, turn_seconds=300)
    for _match in range(matches):
        scenes.club_match(club, chance.dice().sample(people, players), level="normal")
    return club.key, [session_of(person) for person in people]


def waiting_room(names):
    sitters = [name and create_guest(name) for name in names]
    return scenes.waiting_room(sitters).number, [session_of(person) for person in filter(None, sitters)]


def bot_token(name):
    return api.bot(name).secret


def bots_at_a_table(*names, **options):
    """The room's number, and a token for each."""
    programs = [api.bot(name) for name in names]
    return scenes.start_match([each.user for each in programs], **options).number, [
        each.secret for each in programs
    ]


def end_access(how, name):
    bot = User.objects.get(username=name)
    if how == "revoked":
        bot.tokens.all().delete()
    elif how == "owner deleted":
        delete_user(User.objects.filter(pk=bot.owner_id))
    else:
        bot.owner.is_active = False
        bot.owner.save()


def reader_with_history(matches):
    person = scenes.register("读者")
    keys = [scenes.quick_match([person, None]).key for _match in range(matches)]
    return api.Program(person).secret, keys[::-1]


def account_session(name):
    return session_of(scenes.register(name))


def things_to_ask_about():
    """A bot's token, and the room numbers and keys that it may use."""
    program, cup = api.bot("robo"), Competition.objects.create(name="杯", options=STANDARD, rounds=1)
    played = scenes.quick_match([program.user, None])
    playing = scenes.start_match([program.user, None], turn_seconds=0)
    waiting, spare = (open_room_for(program.user, {"mode": "happy_xi", "players": 4}) for _room in range(2))
    known = {"rooms": [playing.number, waiting.number], "keys": [played.key, cup.key]}
    return program.secret, {**known, "room_to_leave": spare.number}


def room_of(nickname, **options):
    return open_room_for(User.objects.get(nickname=nickname), options).number


def match_of_bot(name, hands):
    return scenes.start_match([User.objects.get(username=name), None], hands, max_deals=1).number


def play_out(number):
    scenes.play_out(_room(number), "normal")


def records_of(number):
    return [record_of(match) for match in _room(number).matches.order_by("pk")]


def speak(number, index, mp3):
    actions.perform(_room(number).pk, _room(number).seats.get(index=index).user_id, actions.Speak(mp3, 3))


def do(number, index, action, **fields):
    assert "done" in scenes.ask(_room(number), _room(number).seats.get(index=index).user, action, **fields)


def queue_reviews(count):
    for number in range(count):
        key, _sessions = finished_match([f"复盘{number}", "normal"])
        match = Match.objects.get(key=key)
        request_review(match, match.players.first().user_id)


def reviews_waiting():
    return Review.objects.filter(pending=True).count()


def give_the_admin_work(number, on):
    Message.objects.filter(room=_room(number)).update(reported=on)
    Room.objects.filter(number=number).update(fault="planted" * on)


def record(session, mp3):
    recordings.record(Login.objects.get(session_key=session).user_id, "pass", mp3)
