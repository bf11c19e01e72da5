"""A refusal, put into the words of the active language."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest
from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.engine import Play, Rules, Shape, big_shapes, playable, read_play
from games.table import Code, Refused

from .mistake_wording import describe
from .wording import SHAPE_NAMES, play_name, rank_name

_WORDS: dict[Code, Promise] = {
    Code.STALE: _("That came too late, so nothing was done."),
    Code.MALFORMED: _("The server did not understand that. Reload the page."),
    Code.TOO_FAST: _("Too many taps. Wait a moment."),
    Code.NOT_SAVED: _("The server could not save that. Please try again."),
    Code.NOT_CONFIRMED: _("The server could not confirm that. If the table does not show it, try again."),
    Code.SERVER_FULL: _("The server has all the matches that it can carry. Try again in a few minutes."),
    Code.TOO_MANY_ROOMS: _("You already sit in %(most)d rooms. Leave one first."),
    Code.TOO_MANY_TRIES: _("Too many tries. Wait a few minutes."),
    Code.SHUT_OUT: _("This account has been banned or deleted."),
    Code.ROOM_CLOSED: _("This room has closed. Ask your friends for a new link, or make a room yourself."),
    Code.ROOM_SET_ASIDE: _("This room has been set aside"),
    Code.ROOM_LOCKED: _("The host has locked this room. Ask them to unlock it."),
    Code.ROOM_FULL: _("This room is full."),
    Code.REMOVED: _("The host has removed you from this room."),
    Code.NO_SPECTATORS: _("This room does not allow spectators."),
    Code.SPECTATORS_FULL: _("This room has all the spectators that it can take."),
    Code.NO_SEAT: _("You have no seat at this table."),
    Code.SEATS_NOT_PICKED: _("In this room, people sit in the order in which they joined."),
    Code.NOT_HOST: _("Only the host can do that."),
    Code.ALREADY_STARTED: _("This match has already started."),
    Code.TOO_FEW_SEATS: _("%(seated)d people are seated. Remove someone before you choose fewer players."),
    Code.SEATS_FREE: _("Fill every seat first, with a friend or a bot."),
    Code.API_OFF: _("An admin has switched off the API and bot accounts."),
    Code.NO_SUCH_BOT: _("No bot account has that name."),
    Code.BOT_BUSY: _("That bot already sits in %(most)d rooms."),
    Code.NOT_INVITED: _("A bot account sits only where the host has invited it."),
    Code.NO_CARDS: _("Choose some cards first"),
    Code.STOPPED: _("Play is stopped for now."),
    Code.NO_COACH: _("The coach is only for practice, alone against bots."),
    Code.NO_DEAL_IN_PLAY: _("This deal is over"),
    Code.NOT_YOUR_TURN: _("It is not your turn"),
    Code.NOT_IN_HAND: _("Those cards are not in the hand"),
    Code.NOT_A_SHAPE: _("Not a shape. Try one card, a pair, pairs in a row, or a triple"),
    Code.DOES_NOT_BEAT: _("That does not beat the table"),
    Code.MUST_LEAD: _("The leader has to play"),
    Code.MUST_BEAT: _("In this room, whoever can beat has to"),
    Code.VOTE_UNDER_WAY: _("Another vote is under way."),
    Code.ASKED_THIS_DEAL: _("You have already asked for that in this deal."),
    Code.ASKED_JUST_NOW: _("You have only just asked. Try again in a few minutes."),
    Code.NOT_HOLDING_UP: _("That player is not holding up the game."),
    Code.NOT_CLAIMABLE: _("That seat can't be asked for."),
    Code.CLAIM_TOO_SOON: _(
        "A seat can be asked for once it has been away for a minute. Try again in %(seconds)d seconds."
    ),
    Code.NOBODY_TO_APPROVE: _("Nobody is at the table to approve it. Log in, or use your recovery link."),
    Code.CHAT_OFF: _("Chat is switched off in this room."),
    Code.CHAT_TOO_FAST: _("You are sending messages too quickly."),
    Code.MESSAGE_TOO_LONG: _("A message can have up to %(most)d characters."),
    Code.MUTED: _("An admin has muted you."),
    Code.ENTRIES_CLOSED: _("Entries have closed."),
    Code.COMPETITION_FULL: _("This competition is full."),
    Code.NO_ENTRANTS: _("No entrant is here to play."),
    Code.PARTNER_GONE: _("That invitation to be partners no longer holds."),
    Code.PICKING_CLOSED: _("Seats can't be picked now."),
    Code.PLACE_TAKEN: _("That seat, or the one for your partner, is taken."),
    Code.ORGANISER_ENDS: _("In a competition, only the organiser can end a match early."),
    Code.ONE_TABLE: _(
        "A duplicate round compares tables, so it needs more than %(most)d entrants who are here."
    ),
    Code.MEMBERS_ONLY: _("This is for a club's members. Open the club's own link, or ask a member for it."),
    Code.NOT_STEWARD: _("Only a steward of the club can do that."),
    Code.LAST_STEWARD: _("A club needs a steward. Make someone else one first."),
    Code.CLUB_EMPTY: _(
        "Everyone has left this club, so nobody can let you in. "
        "A former member can reopen it, and so can whoever runs this site."
    ),
    Code.CLUB_FULL: _("This club has all the %(most)d members that it can take."),
    Code.TOO_MANY_CLUBS: _("You are already in %(most)d clubs. Leave one first."),
    Code.TOO_MANY_REQUESTS: _("Too many requests are waiting for this club's stewards. Try again later."),
    Code.TOO_MANY_TABLES: _("This club already has %(most)d tables. Watch one, and ask for its next match."),
    Code.TOO_MANY_RULE_SETS: _("A club keeps up to %(most)d rule sets. Delete one first."),
    Code.LAST_RULE_SET: _("A club needs a rule set. Add another one first."),
    Code.RULE_SET_GONE: _("A steward has deleted that rule set. Choose another."),
    Code.NAME_TAKEN: _("Someone else in the club has that name."),
    Code.HAS_PASSWORD: _("That name belongs to an account with a password. Please log in."),
    Code.REQUEST_GONE: _("That request has lapsed, or has been answered already."),
}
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
            return gettext("Waiting for %s to get ready.") % gettext(", ").join(names)
        case Code.BREAKS_SHAPE, {"shape": shape}:
            return gettext("That breaks up your %s. Tap again to play it.") % SHAPE_NAMES[shape]
        case Code.BLUNDER, {"mistake": mistake}:
            return describe(mistake)
        case Code.DOES_NOT_BEAT, {"rules": rules, "to_beat": to_beat}:
            return _what_beats(rules, to_beat)
        case Code.NOT_A_SHAPE, {"rules": rules, "to_beat": Play() as to_beat}:
            return gettext("Not a shape. %s") % _what_beats(rules, to_beat)
    return str(_WORDS[refusal.code]) % refusal.facts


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
