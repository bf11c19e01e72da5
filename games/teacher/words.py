"""The reason for a piece of advice, and why a move is a mistake, in the active language."""

from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.bots import Advice, Reason, broken_shape
from games.engine import View, bonus_for, card_points, playable, read_play
from games.engine.cards import by_rank
from games.engine.scoring import pooled_bonus
from games.words import SHAPE_NAMES, rank_name

from .mistakes import Fault, Mistake, stakes_of

_LONG_PLAY = 5
_REASONS: dict[Reason, Promise] = {
    Reason.CANNOT_BEAT: _("Pass: nothing in your hand beats it"),
    Reason.PARTNER_IS_WINNING: _("Pass: your partner is winning this trick"),
    Reason.FEW_POINTS: _("Pass, and keep your %(kept)s: only %(points)d points here"),
    Reason.KEEP_BOMB: _("Pass, and keep your %(kept)s for later"),
    Reason.KEEP_SHAPES: _("Pass, rather than split your cards"),
    Reason.WAIT: _("Pass, and keep your cards for later"),
    Reason.GO_OUT: _("Go out: these are your last cards"),
    Reason.LAST_TRICK: _("The last trick: this takes it"),
    Reason.BREAKS_SHAPE: _("This breaks up your %(broken)s"),
    Reason.BONUS: _("A bonus of %(bonus)d, if nobody beats it"),
    Reason.ADD_POINTS: _("Partner's trick: add your %(point_ranks)s"),
    Reason.BEATS_PARTNER: _("Careful: this beats your own partner"),
    Reason.BLOCK: _("They are nearly out: don't let them lead"),
    Reason.WIN_POINTS: _("Fight for the %(points)d points in this trick"),
    Reason.TAKE_LEAD: _("If nobody beats it, you lead next"),
    Reason.BONUS_NEXT: _("This first: the rest of your hand earns a bonus"),
    Reason.HELP_PARTNER: _("Your partner has just this many cards left"),
    Reason.LEAD_HIGH: _("An opponent has one card left: lead high"),
    Reason.RISKS_LAST_CARD: _("Careful: an opponent may go out on it"),
    Reason.TOO_LONG_TO_FOLLOW: _("An opponent has too few cards to beat it"),
    Reason.LOWEST: _("Lead your lowest loose cards first"),
    Reason.SHED: _("The aim is to go out: this leaves you with %(left)d in hand"),
}


def words_of_advice(advice: Advice, view: View) -> str:
    if advice.reason is Reason.FEW_POINTS and not view.trick_points:
        return gettext("Pass, and keep your %(kept)s: no points here") % _facts(advice, view)
    return str(_words_for_a_play(advice, view) or _REASONS[advice.reason]) % _facts(advice, view)


def _words_for_a_play(advice: Advice, view: View) -> str:
    """Where the reason alone would not say what the play is good for."""
    if advice.reason is Reason.BREAKS_SHAPE and len(advice.cards) >= _LONG_PLAY:
        return gettext("Sheds %(count)d cards at once, though it breaks up your %(broken)s")
    if advice.reason is Reason.LAST_TRICK and card_points(advice.cards):
        return gettext("The last trick: this takes it, and your %(point_ranks)s will score")
    if advice.reason is Reason.SHED and read_play(view.rules, advice.cards, view.to_beat).strength:
        return gettext("Hard to beat, so you may well lead again")
    return ""


def _facts(advice: Advice, view: View) -> dict[str, object]:
    rules, hand, to_beat = view.rules, view.hand, view.to_beat
    if not advice.cards:
        answers = (read_play(rules, cards, to_beat) for cards in playable(rules, hand, to_beat))
        kept = next(
            (play.shape for play in answers if play.strength and not broken_shape(rules, hand, play)), None
        )
        return {"points": view.trick_points, "kept": kept and SHAPE_NAMES[kept]}
    play = read_play(rules, advice.cards, to_beat)
    broken = broken_shape(rules, hand, play)
    point_ranks = [rank_name(rank) for rank, cards in by_rank(play.cards).items() if card_points(cards)]
    return {
        "points": view.trick_points,
        "broken": broken and SHAPE_NAMES[broken],
        "bonus": bonus_for(rules, play) + pooled_bonus(rules, view.trick),
        "point_ranks": gettext(", ").join(point_ranks),
        "count": len(play.cards),
        "left": len(hand) - len(play.cards),
    }


_FAULTS: dict[Fault, Promise] = {
    Fault.MISSED_GOING_OUT: _("You can go out: your whole hand is one play."),
    Fault.POORER_REPLY: _("This is the last trick, and another reply earns more."),
    Fault.BREAKS_SHAPE: _("That splits your %(broken)s."),
    Fault.BEATS_PARTNER: _("Your partner is winning the trick already."),
    Fault.FEEDS_LAST_CARD: _("An opponent has one card left, and a low single may let them out."),
    Fault.LETS_POINTS_GO: _("That leaves %(stakes)d points to an opponent whom you can beat."),
    Fault.LETS_THEM_LEAD: _("That leaves the trick to an opponent who is nearly out."),
    Fault.ADDS_NO_POINTS: _("You can add points to your partner's trick."),
    Fault.GIVES_UP_LEAD: _("You can beat that play, and fight for the lead."),
    Fault.MISSES_BONUS: _("You can play for a bonus of %(bonus)d now."),
    Fault.LEADS_BIG_SHAPE: _("That spends your %(shape)s on a lead, with nothing to beat."),
    Fault.BIG_FOR_LITTLE: _("That spends your %(shape)s on a trick that holds %(stakes)d points."),
    Fault.OVERPAYS: _("A lower play beats it too."),
    Fault.RISKS_POINTS: _("That puts %(points)d points into a trick that you may lose."),
    Fault.FEWER_KICKERS: _("You can send more loose cards along as kickers."),
    Fault.SPLITS_RANK: _("That leaves behind the rest of your %(rank)s cards."),
    Fault.EASIER_TO_BEAT: _("A higher play is harder to beat."),
    Fault.SPENDS_HIGH_CARDS: _("That spends higher cards while you still hold lower ones."),
    Fault.SPENDS_CARDS: _("Those cards can be kept for a later trick."),
    Fault.SHEDS_FEWER: _("Another play gets rid of more cards at once."),
    Fault.OTHER: _("Played out over many likely hands, another move does better."),
}


def describe(mistake: Mistake) -> str:
    view, played, preferred, fault = mistake
    facts: dict[str, object] = {
        "stakes": stakes_of(view),
        "bonus": bonus_for(view.rules, preferred) if preferred else 0,
    }
    if played:
        broken = broken_shape(view.rules, view.hand, played)
        facts |= {
            "broken": broken and SHAPE_NAMES[broken],
            "shape": SHAPE_NAMES[played.shape],
            "rank": rank_name(played.rank),
            "points": card_points(played.cards),
        }
    return str(_FAULTS[fault]) % facts
