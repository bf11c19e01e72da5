"""People who do everything but play, over plain HTTP, while the drill breaks the site around them."""

import re
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count

from django.db import Error as DatabaseFault

from tests.support.site import Backstage
from tests.support.visitor import Visitor

ACCOUNT = {"username": "regular", "password": "correct horse 9"}
_ROOM = {"mode": "three_decks", "players": 2, "turn_seconds": 0, "chat": "on"}
_ROUNDS = 2
_PAUSE_SECONDS = 1
_MOST_LOOKS = 120


class Interrupted(Exception):
    """The site said that it could not, which during a fault is a fair answer."""


class Bystanders:
    """What the site told them that it had done is held against the database afterwards."""

    def __init__(self, site, urls, dice):
        self.site, self.urls, self.dice = site, urls, dice
        self.done, self.server_errors = Counter(), []
        self.claims = {"said": [], "gone": [], "competitions": []}
        self.stop = threading.Event()

    def visit_on(self):
        for number in count():
            if self.stop.wait(_PAUSE_SECONDS):
                return
            with suppress(Interrupted, OSError, HTTPException):
                self._short_evening(f"客{number}")

    def _short_evening(self, name):
        url = self.dice.choice(self.urls)
        host, friend = Visitor(url), Visitor(url)
        room = self._post(host, "/rooms/new/", {"nickname": f"{name}甲", **_ROOM})
        self._post(friend, room, {"nickname": f"{name}乙"})
        self._act(host, room, "say", text=name)
        self.claims["said"].append(name)
        self.done["chat messages"] += 1
        self._act(friend, room, "ready", on=True)
        self._act(host, room, "start")
        self._act(host, room, "propose", kind="pause")
        banner = self._act(friend, room, "say", phrase="wait").parts["banner"]
        if vote := re.search(r'data-vote="(\d+)"', banner):
            self._act(friend, room, "vote", vote=vote[1], agree=True)
            self.done["votes"] += 1
        question = self._post(host, "/accounts/login/", ACCOUNT)
        if self._post(host, question, {"merge": f"{name}甲"}) != question:
            raise Interrupted
        self.claims["gone"].append(f"{name}甲")
        self.done["log-ins with a merge"] += 1
        self._post(friend, "/accounts/delete/", {})
        self.claims["gone"].append(f"{name}乙")
        self.done["accounts deleted"] += 1
        self._act(host, room, "leave")

    def compete_on(self):
        with closing(Backstage(self.site.environment, "tests.drill.staging")) as backstage:
            while not self.stop.wait(_PAUSE_SECONDS):
                with suppress(DatabaseFault):
                    key, sessions = backstage.competition(entrants=4, rounds=_ROUNDS)
                    self.claims["competitions"].append(key)
                    self._see_through(f"/competitions/{key}/", sessions)

    def _see_through(self, path, sessions):
        """The first entrant is the organiser. Everyone leaves their table to autoplay."""
        people = [Visitor(self.dice.choice(self.urls), session) for session in sessions]
        looks_after_the_faults = 0
        while looks_after_the_faults < _MOST_LOOKS:
            looks_after_the_faults += self.stop.is_set()
            with suppress(Interrupted, OSError, HTTPException):
                page = self._checked(people[0].go(path), path).text
                if ">Finished<" in page:
                    self.done["competitions"] += 1
                    return
                if start := re.search(r'name="start" value="(\d+)"', page):
                    self._post(people[0], path, {"start": start[1]})
                for person in people:
                    if room := self._checked(person.go(path, headers={"HX-Request": "true"}), path).leads_to:
                        self._checked(person.go(room), room)
                        self._act(person, room, "autoplay", on=True)
                    elif "check_in" in person.go(path).text:
                        self._post(person, path, {"check_in": 1})
            time.sleep(_PAUSE_SECONDS)

    def _post(self, visitor, path, form):
        answer = self._checked(visitor.go(path, form), path)
        if answer.status != 302 or answer.leads_to.startswith("/accounts/login/"):
            raise Interrupted
        return answer.leads_to

    def _act(self, visitor, room, action, **fields):
        reply, screen = visitor.act(room, action, **fields)
        if reply.get("status") == 500:
            self.server_errors.append(f"{room} {action}")
        if not reply.get("done"):
            raise Interrupted
        return screen

    def _checked(self, answer, path):
        if answer.status == 500:
            self.server_errors.append(path)
        return answer
