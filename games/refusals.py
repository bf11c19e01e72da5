"""Why something can't be done: a code, its facts and its words."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import auto
from typing import Any

from django.contrib import messages
from django.db.models import TextChoices
from django.forms import BaseForm
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games import engine
from games.engine import Play, Rules, Shape, big_shapes, playable, read_play
from games.teacher.words import describe
from games.words import SHAPE_NAMES, play_name, rank_name


class Code(TextChoices):
    """A value is its name in lower case, and is stable. A label is its words, with places for its facts."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> str:
        return name.lower()

    STALE = auto(), _("That came too late, so nothing was done.")
    MALFORMED = auto(), _("The server did not understand that. Reload the page.")
    TOO_FAST = auto(), _("Too many taps. Wait a moment.")
    NOT_SAVED = auto(), _("The server could not save that. Please try again.")
    NOT_CONFIRMED = auto(), _("The server could not confirm that. If the table does not show it, try again.")
    SERVER_FULL = auto(), _("The server has all the matches that it can carry. Try again in a few minutes.")
    TOO_MANY_ROOMS = auto(), _("You already sit in %(most)d rooms. Leave one first.")
    TOO_MANY_TRIES = auto(), _("Too many tries. Wait a few minutes.")
    SHUT_OUT = auto(), _("This account has been banned or deleted.")

    ROOM_CLOSED = auto(), _("This room has closed. Ask your friends for a new link, or make a room yourself.")
    ROOM_SET_ASIDE = auto(), _("This room has been set aside")
    ROOM_LOCKED = auto(), _("The host has locked this room. Ask them to unlock it.")
    ROOM_FULL = auto(), _("This room is full.")
    REMOVED = auto(), _("The host has removed you from this room.")
    NO_SPECTATORS = auto(), _("This room does not allow spectators.")
    SPECTATORS_FULL = auto(), _("This room has all the spectators that it can take.")
    NO_SEAT = auto(), _("You have no seat at this table.")
    SEATS_NOT_PICKED = auto(), _("In this room, people sit in the order in which they joined.")

    NOT_HOST = auto(), _("Only the host can do that.")
    ALREADY_STARTED = auto(), _("This match has already started.")
    TOO_FEW_SEATS = auto(), _("%(seated)d people are seated. Remove someone before you choose fewer players.")
    SEATS_FREE = auto(), _("Fill every seat first, with a friend or a bot.")
    NOT_READY = auto(), _("Waiting for %s to get ready.")

    API_OFF = auto(), _("An admin has switched off the API and bot accounts.")
    NO_SUCH_BOT = auto(), _("No bot account has that name.")
    BOT_BUSY = auto(), _("That bot already sits in %(most)d rooms.")
    NOT_INVITED = auto(), _("A bot account sits only where the host has invited it.")

    NO_CARDS = auto(), _("Choose some cards first")
    STOPPED = auto(), _("Play is stopped for now.")
    BREAKS_SHAPE = auto(), _("That breaks up your %s. Tap again to play it.")
    # Its words are those of its `mistake`.
    BLUNDER = auto()
    JUDGE_IS_BUSY = auto(), _("The server is too busy to work that out. Try again in a moment.")
    STILL_PLAYED = auto(), _("Someone is still playing these cards.")
    NO_COACH = auto(), _("The coach is only for practice, alone against bots.")
    # These seven are the engine's.
    NO_DEAL_IN_PLAY = auto(), _("This deal is over")
    NOT_YOUR_TURN = auto(), _("It is not your turn")
    NOT_IN_HAND = auto(), _("Those cards are not in the hand")
    NOT_A_SHAPE = auto(), _("Not a shape. Try one card, a pair, pairs in a row, or a triple")
    DOES_NOT_BEAT = auto(), _("That does not beat the table")
    MUST_LEAD = auto(), _("The leader has to play")
    MUST_BEAT = auto(), _("In this room, whoever can beat has to")

    VOTE_UNDER_WAY = auto(), _("Another vote is under way.")
    LOOK_UNDER_WAY = auto(), _("Someone else is asking to see a hand. Try again in a moment.")
    ASKED_THIS_DEAL = auto(), _("You have already asked for that in this deal.")
    ASKED_JUST_NOW = auto(), _("You have only just asked. Try again in a few minutes.")
    NOT_HOLDING_UP = auto(), _("That player is not holding up the game.")
    NOT_CLAIMABLE = auto(), _("That seat can't be asked for.")
    CLAIM_TOO_SOON = (
        auto(),
        _("A seat can be asked for once it has been away for a minute. Try again in %(seconds)d seconds."),
    )
    NOBODY_TO_APPROVE = auto(), _("Nobody is at the table to approve it. Log in, or use your recovery link.")

    SEEN_ANOTHER_HAND = auto(), _("Nobody sees two hands of one deal. Wait until this deal has ended.")
    HANDS_STAY_HIDDEN = auto(), _("No hand is shown in a rated match or a competition.")
    NOT_LOOKING = auto(), _("%(name)s is not looking at the table just now.")
    CHANGED_HANDS_OFTEN = auto(), _("This match's seats have changed hands too often. Wait for the next.")

    CALLED_JUST_NOW = auto(), _("That call has only just rung. Try again in a minute.")
    NOT_TO_BE_CALLED = auto(), _("That member is in a match, or has switched calls off.")
    TOO_MANY_CALLS = auto(), _("You have called a lot. Wait a few minutes, or send the message in WeChat.")
    TABLE_GONE = auto(), _("That table has broken up.")
    TOO_MANY_APPOINTMENTS = auto(), _("A club keeps up to %(most)d times to play. Call one off first.")
    APPOINTMENT_GONE = auto(), _("That time has passed, or has been called off.")
    NOT_PROPOSER = auto(), _("Only whoever proposed it, or a steward, can call it off.")

    CHAT_OFF = auto(), _("Chat is switched off in this room.")
    CHAT_TOO_FAST = auto(), _("You are sending messages too quickly.")
    MESSAGE_TOO_LONG = auto(), _("A message can have up to %(most)d characters.")
    NOTHING_HEARD = auto(), _("Nothing was heard. Hold the button, and speak close to the phone.")
    SOUND_TOO_LONG = auto(), _("A recording can last up to %(most)d seconds.")
    SPEECH_GONE = auto(), _("A voice message is kept for only a day.")
    NOT_A_PHOTO = (
        auto(),
        _("That file is not a photo that can be read. Choose a JPEG, PNG, WebP or HEIC picture."),
    )
    PHOTO_TOO_LARGE = auto(), _("That photo is too large. Take a screenshot of it, and choose that.")
    ONLY_BORROWED = auto(), _("This phone is only borrowed. Do that on your own.")
    MUTED = auto(), _("An admin has muted you.")

    ENTRIES_CLOSED = auto(), _("Entries have closed.")
    COMPETITION_FULL = auto(), _("This competition is full.")
    NO_ENTRANTS = auto(), _("No entrant is here to play.")
    PARTNER_GONE = auto(), _("That invitation to be partners no longer holds.")
    PICKING_CLOSED = auto(), _("Seats can't be picked now.")
    PLACE_TAKEN = auto(), _("That seat, or the one for your partner, is taken.")
    RULES_FIXED = auto(), _("The first round has begun, so the rules can no longer change.")
    CANNOT_RETURN = auto(), _("That entrant can't come back: they have left the club or the site.")
    ORGANISER_ENDS = auto(), _("In a competition, only the organiser can end a match early.")
    ONE_TABLE = (
        auto(),
        _("A duplicate round compares tables, so it needs more than %(most)d entrants who are here."),
    )

    MEMBERS_ONLY = (
        auto(),
        _("This is for a club's members. Open the club's own link, or ask a member for it."),
    )
    NOT_STEWARD = auto(), _("Only a steward of the club can do that.")
    LAST_STEWARD = auto(), _("A club needs a steward. Make someone else one first.")
    CLUB_EMPTY = (
        auto(),
        _(
            "Everyone has left this club, so nobody can let you in. "
            "A former member can reopen it, and so can whoever runs this site."
        ),
    )
    CLUB_FULL = auto(), _("This club has all the %(most)d members that it can take.")
    TOO_MANY_CLUBS = auto(), _("You are already in %(most)d clubs. Leave one first.")
    TOO_MANY_REQUESTS = auto(), _("Too many requests are waiting for this club's stewards. Try again later.")
    TOO_MANY_TABLES = (
        auto(),
        _("This club already has %(most)d tables. Watch one, and ask for its next match."),
    )
    TOO_MANY_RULE_SETS = auto(), _("A club keeps up to %(most)d rule sets. Delete one first.")
    LAST_RULE_SET = auto(), _("A club needs a rule set. Add another one first.")
    RULE_SET_GONE = auto(), _("A steward has deleted that rule set. Choose another.")
    NAME_TAKEN = auto(), _("Someone else in the club has that name.")
    HAS_PASSWORD = auto(), _("That name belongs to an account with a password. Please log in.")
    REQUEST_GONE = auto(), _("That request has lapsed, or has been answered already.")
    RULED_MEANWHILE = (
        auto(),
        _("This match has been changed since you opened the page, so nothing more was done."),
    )
    ALREADY_THEIRS = auto(), _("That is already so. Choose another seat, or another member.")

    NOT_KEEPER = auto(), _("Only whoever keeps this score, or a steward of its club, can change it.")
    SHEET_CHANGED = (
        auto(),
        _("The sheet has changed since this page was opened, so this was not saved. Reload it, and look."),
    )
    TOO_MANY_DEALS = auto(), _("A score sheet holds up to %(most)d deals. End this match, and begin another.")


class Refused(Exception):
    """The one way to say no. Raised inside `changing`, it leaves everything as it was."""

    def __init__(self, code: Code, **facts: Any) -> None:
        super().__init__(code)
        self.code, self.facts = code, facts


class Stale(Refused):
    """The table has moved on since the caller looked."""

    def __init__(self) -> None:
        super().__init__(Code.STALE)


class Busy(Exception):
    """Someone else holds the room's lock, and the caller has other rooms to serve."""


def refuse_if(obstacle: Refused | None) -> None:
    """An `obstacle_to_…` returns its refusal, so that a page can also show it beforehand."""
    if obstacle:
        raise obstacle


_HIGHER = {
    Shape.SINGLE: _("one card above %(rank)s"),
    Shape.PAIR: _("a pair above %(rank)s"),
    Shape.PAIR_RUN: _("%(length)d pairs in a row above %(lowest)s–%(rank)s"),
    Shape.TRIPLE: _("a triple above %(rank)s"),
    Shape.PLANE: _("%(length)d triples in a row above %(lowest)s–%(rank)s"),
    Shape.BOMB: _("a Bomb above the %(count)d-card Bomb %(rank)s"),
}
_HIGHER_OF_ANY = _("a higher %(shape)s")
_HIGHER_IN_RANK = _("a %(shape)s above %(rank)s")


def words_for(refusal: Refused | None) -> str:
    """Empty for no refusal."""
    if refusal is None:
        return ""
    match refusal.code, refusal.facts:
        case Code.NOT_READY, {"names": names}:
            return refusal.code.label % gettext(", ").join(names)
        case Code.BREAKS_SHAPE, {"shape": shape}:
            return refusal.code.label % SHAPE_NAMES[shape]
        case Code.BLUNDER, {"mistake": mistake}:
            return describe(mistake)
        case Code.DOES_NOT_BEAT, {"rules": rules, "to_beat": to_beat}:
            return _what_beats(rules, to_beat)
        case Code.NOT_A_SHAPE, {"rules": rules, "to_beat": Play() as to_beat}:
            return gettext("Not a shape. %s") % _what_beats(rules, to_beat)
    return str(refusal.code.label) % refusal.facts


@contextmanager
def refusal_shown(where: HttpRequest | BaseForm, field: str | None = None) -> Iterator[None]:
    """A refusal ends the block, and becomes the form's error or a message on the next page."""
    try:
        yield
    except Refused as refusal:
        if isinstance(where, BaseForm):
            where.add_error(field, words_for(refusal))
        else:
            messages.error(where, words_for(refusal))


def _what_beats(rules: Rules, to_beat: Play) -> str:
    weakest = next(playable(rules, rules.deck, to_beat), None)
    if weakest is None:
        return gettext("Nothing beats %s") % play_name(to_beat)
    has_higher = read_play(rules, weakest, to_beat).shape is to_beat.shape
    order = big_shapes(rules)
    better = order[order.index(to_beat.shape) + 1 :] if to_beat.strength else order
    facts = {
        "rank": rank_name(to_beat.rank),
        "lowest": rank_name(to_beat.rank - to_beat.length + 1),
        "length": to_beat.length,
        "count": len(to_beat.cards),
        "shape": SHAPE_NAMES[to_beat.shape],
    }
    of_a_big_shape = _HIGHER_OF_ANY if rules.suit_order else _HIGHER_IN_RANK
    higher = [str(_HIGHER.get(to_beat.shape, of_a_big_shape)) % facts] if has_higher else []
    other = [gettext("a %s") % SHAPE_NAMES[shape] for shape in better[:1]]
    return gettext("Needs %s") % gettext(", or ").join(higher + other)


def refusal_of(error: engine.IllegalMove, view: engine.View) -> Refused:
    if error.code in (Code.DOES_NOT_BEAT, Code.NOT_A_SHAPE):
        return Refused(Code(error.code), rules=view.rules, to_beat=view.to_beat)
    return Refused(Code(error.code))
