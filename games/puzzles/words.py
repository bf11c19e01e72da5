from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine import Match
from games.lessons.words import NAMES

from .puzzle import ME, PARTNER, Aim, Puzzle, Theme

THEMES = {
    Theme.RACE: gettext_lazy("Going out first"),
    Theme.POINTS: gettext_lazy("Getting points home"),
    Theme.LAST_TRICK: gettext_lazy("Catching the last trick"),
    Theme.FEED_PARTNER: gettext_lazy("Letting the partner out"),
    Theme.GUARD: gettext_lazy("Guarding the next player"),
    Theme.KEEP_BONUS: gettext_lazy("Saving a bonus"),
    Theme.SPLIT: gettext_lazy("Splitting a set"),
    Theme.WAIT: gettext_lazy("Holding back"),
}


def goal_of(puzzle: Puzzle) -> str:
    aim, amount = puzzle.goal
    if aim is Aim.OUT:
        return _("Go out before any opponent who still holds cards.")
    if aim is Aim.PARTNER_OUT:
        return _("Get your partner, %s, out before any opponent who still holds cards.") % NAMES[PARTNER]
    if aim is Aim.BONUS:
        return _("Earn a bonus of at least %d before the deal ends.") % amount
    if puzzle.rules.players == 4:
        return _("With your partner, take at least %d points before the deal ends.") % amount
    return _("Take at least %d points before the deal ends.") % amount


def why_missed(puzzle: Puzzle, end: Match) -> str:
    (aim, amount), score = puzzle.goal, end.deal_scores[-1]
    if aim is Aim.POINTS:
        facts = {"points": score.card_points[0], "wanted": amount}
        return _("Against the best defence, that brings %(points)d points and not %(wanted)d.") % facts
    if aim is Aim.BONUS:
        facts = {"bonus": score.bonus[0], "wanted": amount}
        return _("Against the best defence, that earns a bonus of %(bonus)d and not %(wanted)d.") % facts
    since = score.finish_order[len(puzzle.game.view(ME).finish_order) :]
    if first := next((seat for seat in since if puzzle.rules.side_of(seat)), None):
        return _("Against the best defence, %s then goes out first.") % NAMES[first]
    return _("The deal ends before that has happened.")
