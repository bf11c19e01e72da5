"""Limits on what one person can ask of the site. docs/limits.md explains them."""

import ipaddress
import time
from dataclasses import dataclass

from django.core.cache import cache
from django.http import HttpRequest
from redis import RedisError


class Uncounted(Exception):
    """A limit that guards a secret can't count. The request is answered with 503."""


@dataclass(frozen=True)
class Limit:
    """While Redis is down everything is allowed, because play must go on. Only guessing is not."""

    name: str
    most: int
    seconds: int
    guards_a_secret: bool = False

    def allows(self, who: object) -> bool:
        """Counts one use, and says whether it is within the limit."""
        key = self._key(who)
        try:
            return cache.add(key, 1, self.seconds) or cache.incr(key) <= self.most
        except (RedisError, ValueError):
            self._fail()
            return True

    def is_spent(self, who: object) -> bool:
        key = self._key(who)
        try:
            # A write, since a Redis that is full or read-only still answers a read.
            cache.add(key, 0, self.seconds)
            return bool(cache.get(key, 0) >= self.most)
        except RedisError:
            self._fail()
            return False

    @property
    def seconds_left(self) -> int:
        """Until every count starts afresh."""
        return self.seconds - int(time.time()) % self.seconds

    def _fail(self) -> None:
        if self.guards_a_secret:
            raise Uncounted(self.name)

    def _key(self, who: object) -> str:
        return f"limit:{self.name}:{who}:{int(time.time() // self.seconds)}"


# A full competition can come from one hall's network, and each entrant may start over in another browser.
NEW_ACCOUNTS = Limit("accounts", most=600, seconds=600)
RESET_MAILS = Limit("mails", most=10, seconds=600)
EXPORTS = Limit("exports", most=20, seconds=600)
# By someone who is logged in. django-axes counts the others.
OWN_PASSWORD_TRIES = Limit("passwords", most=10, seconds=300, guards_a_secret=True)
OWNERS_A_PHONE = 8
BOTS_A_PERSON = 5
TOKENS_A_PERSON = 20


def address_of(request: HttpRequest) -> str:
    """An IPv6 subscriber holds a whole /64, so that is what counts as one address."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))
    return str(address)


FRAME_CHARACTERS = 4096
FRAMES_A_SECOND = 20
FRAME_BURST = 100
SECONDS_TO_STORE = 4
SOCKETS_A_USER = 16
OPEN_ROOMS_A_USER = 10
CLUBS_A_USER = 30
MEMBERS_A_CLUB = 500
TABLES_A_CLUB = 50
RULE_SETS_A_CLUB = 6
REQUESTS_A_CLUB = 250
CLIP_BYTES = 500_000
SPEECH_SECONDS, CALL_SECONDS = 20, 5
PHOTO_BYTES, PHOTO_PIXELS = 3_000_000, 64_000_000
DEALS_A_SHEET = 200
APPOINTMENTS_A_CLUB = 10
# Well within what a record may hold.
OCCUPANCIES_A_MATCH = 100
API_BODY_BYTES = 4096
API_WAIT_SECONDS = 50
API_WAITS_A_USER = 16
API_WAITS_A_PROCESS = 2000

POSTED_ACTIONS = Limit("actions", most=200, seconds=10)
API_REQUESTS = Limit("api", most=150, seconds=5)
CHAT = Limit("chat", most=20, seconds=30)
THROWS = Limit("throws", most=5, seconds=20)
# Voice messages and recordings. Each is encoded, and stored.
SOUNDS = Limit("sounds", most=100, seconds=600)
PHOTOS = Limit("photos", most=20, seconds=600)
CALLS = Limit("calls", most=20, seconds=600)
NEW_ROOMS = Limit("rooms", most=40, seconds=600)
REVIEWS = Limit("reviews", most=20, seconds=3600)
# Retries and 问高手, for which the judge works at once.
QUESTIONS = Limit("questions", most=200, seconds=600)
PUZZLE_MOVES = Limit("puzzles", most=1000, seconds=600)
UPLOADS = Limit("uploads", most=30, seconds=600)
WRONG_ROOM_NUMBERS = Limit("numbers", most=40, seconds=600, guards_a_secret=True)
NAME_CLAIMS = Limit("names", most=60, seconds=600, guards_a_secret=True)
