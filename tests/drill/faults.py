"""What the drill does to a site. Each fault is a block: the part is broken inside it, and back after it."""

from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from tests.support import services
from tests.support.site import frozen, wait_until
from tests.support.visitor import Visitor

_STEPS = (10, 600, 3600)


class Stage(NamedTuple):
    site: object
    clock: object
    tables: list
    players: list
    admin_session: str
    dice: object


EVERY_TABLE = None
"""What a fault gives in place of a function that says which tables it has touched so far."""


@contextmanager
def _killed(processes):
    for process in processes:
        process.kill()
    yield
    for process in processes:
        process.launch()
    for process in processes:
        process.wait_until_ready()


@contextmanager
def _frozen(processes):
    with ExitStack() as stack:
        for process in processes:
            stack.enter_context(process.frozen())
        yield


def _all_of(part, how):
    @contextmanager
    def fault(stage):
        found = getattr(stage.site, part) if part else stage.site
        with how(found if isinstance(found, list) else [found]):
            yield EVERY_TABLE

    return fault


def _one_web(how):
    @contextmanager
    def fault(stage):
        at = stage.dice.randrange(len(stage.site.webs))
        for player in stage.players:
            player.urls_used = {player.url}
        with how([stage.site.webs[at]]):
            held = _held(stage)
            yield (
                lambda: held | {each.table for each in stage.players if stage.site.urls[at] in each.urls_used}
            )

    return fault


def _one_worker(how):
    @contextmanager
    def fault(stage):
        with how([stage.dice.choice(stage.site.workers)]):
            touched = _held(stage) | _with_hard_bots(stage)
            yield lambda: touched

    return fault


def _held(stage):
    """The tables whose lock the victim had. Of the living, none holds one from one look to the next."""
    numbers = set.intersection(*(services.rooms_held(stage.site.postgres) for _look in range(3)))
    return {table for table in stage.tables if table.number in numbers}


def _with_hard_bots(stage):
    return {table for table in stage.tables if table.has_hard_bot}


@contextmanager
def _frozen_bots(stage):
    parents = getattr(stage.site, "workers", [stage.site])
    with frozen([child for parent in parents for child in parent.children("spawn_main")]):
        yield lambda: _with_hard_bots(stage)


@contextmanager
def _dropped_connections(stage):
    dropped = stage.dice.sample(stage.players, len(stage.players) // 2)
    for player in dropped:
        player.drop()
    yield lambda: {player.table for player in dropped}


@contextmanager
def _full_disk(stage):
    store = getattr(stage.site, "postgres", stage.site)
    with store.on_a_full_disk():
        yield EVERY_TABLE
    # PostgreSQL stops when it can't write its log, and its backends that began meanwhile have the limit too.
    if store is not stage.site:
        if store.running.poll() is None:
            store.kill()
        store.start()


def _clock_step(sign):
    @contextmanager
    def fault(stage):
        stage.clock.step(sign * stage.dice.choice(_STEPS))
        yield set

    return fault


@contextmanager
def _held_room(stage):
    table = stage.dice.choice(stage.tables)
    with services.room_held(stage.site.postgres, table.number):
        yield lambda: {table}


@contextmanager
def _poisoned_room(stage):
    """Its player is told, and an admin brings it back once it is mended."""
    player = stage.dice.choice(stage.players)
    number, url = player.table.number, player.urls[0]
    room_id = stage.site.backstage.poison(number)
    page = Visitor(url, player.session).go(f"/r/{number}/")
    assert "has been set aside" in page.text, page
    yield lambda: {player.table}

    def is_stored():
        """The room may have been busy when the page found the fault. The page goes on asking."""
        Visitor(url, player.session).go(f"/r/{number}/")
        return stage.site.backstage.room_status(number) == "aside"

    wait_until(is_stored, what="the room to be set aside")
    stage.site.backstage.mend(number)
    form = {"action": "bring_back", "_selected_action": room_id}
    assert Visitor(url, stage.admin_session).go("/admin/games/room/", form).status == 302


_IN_BOTH = {
    "drop connections": _dropped_connections,
    "freeze hard bots": _frozen_bots,
    "fill the disk": _full_disk,
    "step the clock back": _clock_step(-1),
    "step the clock on": _clock_step(1),
    "poison a room": _poisoned_room,
}
_HOW = {"kill": _killed, "freeze": _frozen}
FAULTS = {
    "embedded": {**{f"{verb} the process": _all_of("", how) for verb, how in _HOW.items()}, **_IN_BOTH},
    "scaled": {
        **{f"{verb} a web": _one_web(how) for verb, how in _HOW.items()},
        **{f"{verb} a worker": _one_worker(how) for verb, how in _HOW.items()},
        **{
            f"{verb} {part}": _all_of(part, how)
            for verb, how in _HOW.items()
            for part in ("webs", "workers", "redis", "postgres")
        },
        "hold a room's lock": _held_room,
        **_IN_BOTH,
    },
}
