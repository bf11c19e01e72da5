"""Taking invitations, and playing each table on a thread of its own."""

import logging
from contextlib import suppress
from queue import SimpleQueue
from random import Random
from threading import Thread
from typing import Any, NoReturn
from urllib.parse import urljoin

from games import engine
from games.bots.levels import Bot
from games.bots.outside import traceback_of

from .client import Client, Refused, ShutOut

logger = logging.getLogger(__name__)

_INVITATION_SECONDS = 25
# A connection that has died in silence is noticed only when an answer is overdue, and a clock may be running.
_TABLE_SECONDS = 10

Room = dict[str, Any]


class Player:
    def __init__(self, client: Client, choose: Bot, most_tables: int) -> None:
        self._client, self._choose, self._most_tables = client, choose, most_tables
        self._tables: dict[str, Thread] = {}
        self._endings: SimpleQueue[Exception] = SimpleQueue()

    def run(self) -> NoReturn:
        """Until the site shuts it out."""
        me = self._client.get("me")
        if me["scope"] != "play":
            raise ShutOut(
                "this token may only read. Playing needs a bot account's token with the scope 'play'"
            )
        logger.info("%s is waiting for invitations. A host invites it by that name.", me["username"])
        self._start(self._take_invitations)
        raise self._endings.get()

    def _start(self, work: Any, *arguments: str) -> Thread:
        def run() -> None:
            try:
                work(*arguments)
            except Exception as ending:
                self._endings.put(ending)

        thread = Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _take_invitations(self) -> None:
        while True:
            for room in self._client.get("me/rooms")["rooms"]:
                self._sit(room["number"])
            for room in self._client.get("invitations", wait=_INVITATION_SECONDS)["rooms"]:
                # The host may have thought again.
                with suppress(Refused):
                    self._answer_invitation(room["number"])

    def _answer_invitation(self, number: str) -> None:
        if len(self._client.get("me/rooms")["rooms"]) < self._most_tables:
            self._client.post(f"rooms/{number}/join")
        else:
            logger.info("Room %s: declined, with %d tables already.", number, self._most_tables)
            self._client.post(f"rooms/{number}/leave")

    def _sit(self, number: str) -> None:
        self._tables = {each: thread for each, thread in self._tables.items() if thread.is_alive()}
        if number not in self._tables:
            self._tables[number] = self._start(self._stay, number)

    def _stay(self, number: str) -> None:
        path, rng, playing = f"rooms/{number}", Random(), None
        logger.info("Room %s: seated.", number)
        try:
            room = self._client.get(path)
            while True:
                if playing and (room["match"] != playing or room["status"] != "playing"):
                    logger.info(
                        "Room %s: the match is over. It is at %s",
                        number,
                        urljoin(room["url"], f"/matches/{playing}/"),
                    )
                playing = room["match"] if room["status"] == "playing" else None
                room = self._act(path, room, rng) or self._client.get(
                    path, after=room["revision"], wait=_TABLE_SECONDS
                )
        except Refused as refusal:
            logger.info("Room %s: gone. %s", number, refusal)

    def _act(self, path: str, room: Room, rng: Random) -> Room | None:
        """The room afterwards, or None if there is nothing to do but wait."""
        mine = next(seat for seat in room["seats"] if seat["seat"] == room["my_seat"])
        # A host that was always ready would play rematches with other bots for ever.
        is_awaited = room["status"] == "waiting" and not (mine["ready"] or mine["is_host"] or mine["invited"])
        try:
            if room["my_turn"]:
                return self._move(path, room, rng)
            if mine["autoplay"]:
                return dict(self._client.post(f"{path}/autoplay", on=False))
            return self._client.post(f"{path}/ready", on=True) if is_awaited else None
        except Refused:
            # The table has moved on, or the request had its effect and its answer was lost.
            return None

    def _move(self, path: str, room: Room, rng: Random) -> Room:
        view, cheapest = engine.read_view(room["view"]), room["choices"][0]
        try:
            cards = [str(card) for card in self._choose(view, rng)]
        except (Exception, SystemExit) as error:
            fault = f"failed:\n{traceback_of(error)}"
        else:
            try:
                return dict(self._client.post(f"{path}/move", turn=room["turn"], cards=cards))
            except Refused as refusal:
                if refusal.code not in (*engine.REFUSALS, "malformed", "too_large"):
                    raise
                fault = f"chose {' '.join(cards) or 'to pass'} ({refusal.code}): {refusal}"
        hand = engine.format_cards(view.hand)
        logger.error(
            "Room %s: the cheapest move is made, since with %s the bot %s", room["number"], hand, fault
        )
        return dict(self._client.post(f"{path}/move", turn=room["turn"], cards=cheapest))
