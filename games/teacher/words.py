"""Reasons, in the active language. Each is a fact about the cards, with its figures, and none is a guess."""

from collections.abc import Callable, Sequence
from typing import Any

from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.bots import Advice, Reason, broken_shape
from games.bots.advice import FEW_CARDS
from games.bots.endings import richest_reply
from games.bots.heuristic import Split
from games.engine import Cards, Play, View, bonus_for, card_points, playable, read_play
from games.engine.cards import by_rank, without
from games.engine.scoring import pooled_bonus
from games.words import SHAPE_NAMES, play_name, rank_name

from .mistakes import Fault, Mistake
from .opinions import Comparison, Counsel, Line
from .thumb import Thumb, broken_by, earned_by_reply, opponents_cards, play_of, stakes_of

_REASONS: dict[Reason, Promise] = {
    Reason.CANNOT_BEAT: _("Pass: nothing in your hand beats it"),
    Reason.PARTNER_IS_WINNING: _("Pass: your partner's play is on top"),
    Reason.FEW_POINTS: _("Pass, and keep your %(kept)s: the trick holds %(points)d points"),
    Reason.KEEP_BOMB: _("Pass, and keep your %(kept)s: the trick holds %(points)d points"),
    Reason.KEEP_SHAPES: _("Pass: every answer splits your cards or spends a bomb"),
    Reason.WAIT: _("Pass, and keep your cards: the trick holds %(points)d points"),
    Reason.GO_OUT: _("Go out: these are your last cards"),
    Reason.LAST_TRICK: _("The last trick: this takes it, with %(taken)d points"),
    Reason.BREAKS_SHAPE: _("It sheds %(count)d and leaves you %(left)d, at the cost of your %(broken)s"),
    Reason.BONUS: _("A bonus of %(bonus)d, if nobody beats it"),
    Reason.ADD_POINTS: _("Your partner's play is on top, and this adds %(own_points)d points"),
    Reason.BEATS_PARTNER: _("Careful: this beats your own partner"),
    Reason.BLOCK: _("They have only %(their_cards)d left: don't let them lead"),
    Reason.WIN_POINTS: _("Fight for the %(points)d points in this trick"),
    Reason.TAKE_LEAD: _("If nobody beats it, you lead next"),
    Reason.BONUS_NEXT: _("The rest of your hand is one play, with a bonus of %(next_bonus)d"),
    Reason.HELP_PARTNER: _(
        "Your partner has %(count)d left, and %(higher)d of %(unseen)d unseen cards are higher"
    ),
    Reason.LEAD_HIGH: _("An opponent has one card left, and you hold none higher than this"),
    Reason.RISKS_LAST_CARD: _(
        "An opponent has one card left, and %(higher)d of %(unseen)d unseen cards are higher"
    ),
    Reason.TOO_LONG_TO_FOLLOW: _("An opponent has only %(fewest)d left: too few to beat it"),
    Reason.LOWEST: _("The lowest rank that you hold outside bombs or better"),
    Reason.SHED: _("It sheds %(count)d, and leaves you %(left)d in hand"),
}
_FAULTS: dict[Fault, Promise] = {
    Fault.MISSED_GOING_OUT: _("You can go out: your whole hand is one play."),
    Fault.POORER_REPLY: _("In the last trick that earns %(earned)d points, and you can earn %(richest)d."),
    Fault.BREAKS_SHAPE: _("That splits your %(broken)s."),
    Fault.BEATS_PARTNER: _("Your partner's play is on top already."),
    Fault.FEEDS_LAST_CARD: _(
        "An opponent has one card left, and %(higher)d of %(unseen)d unseen cards are higher."
    ),
    Fault.LETS_POINTS_GO: _("That leaves %(stakes)d points to an opponent whom you can beat."),
    Fault.LETS_THEM_LEAD: _("That leaves the trick to an opponent who has only %(their_cards)d left."),
    Fault.ADDS_NO_POINTS: _("You can add %(better_points)d points to your partner's trick."),
    Fault.MISSES_BONUS: _("You can play for a bonus of %(better_bonus)d now."),
    Fault.BIG_FOR_LITTLE: _("That spends your %(shape)s on a trick that holds %(stakes)d points."),
    Fault.OVERPAYS: _("A lower play beats it too."),
    Fault.RISKS_POINTS: _("That puts %(own_points)d points of yours into the trick."),
    Fault.FEWER_KICKERS: _("It can carry %(more)d more."),
    Fault.SPLITS_RANK: _("That leaves behind %(of_its_rank)d of your %(rank)s cards."),
    Fault.SHEDS_FEWER: _("Another play sheds %(more)d more."),
}
_SHORT_HAND = 2 * FEW_CARDS


class _Facts(dict[str, Any]):
    """Only those that a sentence names are worked out: a turn has a dozen reasons."""

    def __init__(self, view: View, play: Play | None, better: Play | None = None) -> None:
        self.view, self.play, self.better = view, play, better

    def __missing__(self, name: str) -> object:
        return _FACTS[name](self.view, self.play, self.better)


def _kept(view: View) -> Promise:
    answers = (
        read_play(view.rules, cards, view.to_beat) for cards in playable(view.rules, view.hand, view.to_beat)
    )
    whole = (play for play in answers if play.strength and not broken_shape(view.rules, view.hand, play))
    return SHAPE_NAMES[next(whole).shape]


def _count(play: Play | None) -> int:
    return len(play.cards) if play else 0


# From the view, the move, and any better one.
_FACTS: dict[str, Callable[[View, Any, Any], object]] = {
    "points": lambda view, play, better: view.trick_points,
    "stakes": lambda view, play, better: stakes_of(view),
    "kept": lambda view, play, better: _kept(view),
    "their_cards": lambda view, play, better: view.hand_sizes[view.table_seat or 0],
    "fewest": lambda view, play, better: min(opponents_cards(view)),
    "unseen": lambda view, play, better: len(view.unseen),
    "bigs": lambda view, play, better: len(Split.of(view.rules, view.hand).bigs),
    "richest": lambda view, play, better: earned_by_reply(view, play_of(view, richest_reply(view))),
    "earned": lambda view, play, better: earned_by_reply(view, play),
    "taken": lambda view, play, better: view.trick_points + card_points(play.cards),
    "own_points": lambda view, play, better: card_points(play.cards),
    "count": lambda view, play, better: len(play.cards),
    "left": lambda view, play, better: len(view.hand) - len(play.cards),
    "shape": lambda view, play, better: SHAPE_NAMES[play.shape],
    "rank": lambda view, play, better: rank_name(play.rank),
    "of_its_rank": lambda view, play, better: len(by_rank(view.hand)[play.rank]) - len(play.cards),
    "higher": lambda view, play, better: sum(card.rank > play.rank for card in view.unseen),
    "broken": lambda view, play, better: SHAPE_NAMES[broken_shape(view.rules, view.hand, play) or play.shape],
    "bonus": lambda view, play, better: bonus_for(view.rules, play) + pooled_bonus(view.rules, view.trick),
    "next_bonus": lambda view, play, better: bonus_for(
        view.rules, read_play(view.rules, without(view.hand, play.cards))
    ),
    "better_points": lambda view, play, better: card_points(better.cards),
    "better_bonus": lambda view, play, better: bonus_for(view.rules, better),
    "more": lambda view, play, better: _count(better) - _count(play),
}


def move_name(view: View, cards: Cards) -> str:
    play = play_of(view, cards)
    return play_name(play) if play else gettext("Pass")


def words_of_advice(advice: Advice, view: View) -> str:
    play = play_of(view, advice.cards)
    if advice.reason is Reason.SHED and play and play.strength and not Split.of(view.rules, view.hand).loose:
        return gettext("You hold nothing but bombs or better")
    return str(_REASONS[advice.reason]) % _Facts(view, play)


def words_of_exception(counsel: Counsel, advice: Advice, view: View, shows_counts: bool) -> str:
    """For counsel that breaks a rule of thumb. `advice` is the same move with its usual reason."""
    why, facts = words_of_advice(advice, view), _Facts(view, play_of(view, counsel.cards))
    if broken_by(view, counsel.cards) is Thumb.SAVE_BOMBS:
        if shows_counts and facts["fewest"] <= _SHORT_HAND:
            why = gettext("An opponent has only %(fewest)d left") % facts
        elif facts["bigs"] > 1:
            why = gettext("You hold %(bigs)d bombs or better") % facts
    words = gettext("An exception, about %(gain)d points better than “%(other)s”. %(why)s")
    return words % {"why": why, "gain": counsel.gain, "other": move_name(view, counsel.instead_of)}


def describe(mistake: Mistake) -> str:
    """Empty where no fact tells the two moves apart."""
    view, played, preferred, fault = mistake
    return str(_FAULTS[fault]) % _Facts(view, played, preferred) if mistake.is_telling else ""


def words_of_comparison(comparison: Comparison) -> str:
    over, short = comparison
    if over > 0:
        first = gettext("About %d points better than your move") % over
    else:
        first = (
            gettext("About %d points worse than your move") % -over
            if over
            else gettext("No better than your move")
        )
    second = gettext("about %d short of the best") % short if short else gettext("as good as the best")
    return gettext("%(first)s, and %(second)s.") % {"first": first, "second": second}


def words_of_line(line: Line, view: View, names: Sequence[str]) -> str:
    """Its first move is the one that is being explained."""
    steps, to_beat = [], view.to_beat
    for seat, cards in line:
        play = read_play(view.rules, cards, to_beat) if cards else None
        steps.append(f"{names[seat]} {play_name(play) if play else gettext('Pass')}")
        to_beat = play or to_beat
    return gettext("It might go: %s.") % " → ".join(steps) if len(line) > 1 else ""
