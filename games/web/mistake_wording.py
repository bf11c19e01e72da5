"""Why a move is a mistake, in the active language."""

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from games.bots import broken_shape
from games.bots.mistakes import Fault, Mistake, stakes_of
from games.engine import bonus_for, card_points

from .wording import SHAPE_NAMES, rank_name

_WORDS: dict[Fault, Promise] = {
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
    return str(_WORDS[fault]) % facts
