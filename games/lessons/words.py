"""Why a move in a lesson was wrong, and what it led to. Each sentence is read off the position."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from games.engine import Cards, IllegalMove, Play, Shape, View, big_shapes, read_play
from games.engine.cards import by_rank
from games.refusals import Code, Refused, words_for
from games.words import SHAPE_NAMES, play_name

from .exercises import ME, GivesNoPoints, Goal, GoesOut, Keeps, Outcome, Passes, Plays, Takes

NAMES = (
    pgettext_lazy("the reader's seat in a lesson", "Me"),
    gettext_lazy("Uncle"),
    gettext_lazy("Grandma"),
    gettext_lazy("Auntie"),
)


def why_illegal(error: IllegalMove, view: View, cards: Cards) -> str:
    if error.code == Code.NOT_A_SHAPE:
        return _why_no_shape(cards)
    if error.code == Code.DOES_NOT_BEAT and view.to_beat:
        return _why_weaker(view, read_play(view.rules, cards), view.to_beat)
    return words_for(Refused(Code(error.code)))


def _why_no_shape(cards: Cards) -> str:
    groups = by_rank(cards)
    sizes, in_a_row = set(map(len, groups.values())), max(groups) - min(groups) == len(groups) - 1
    if sizes == {1} and in_a_row and len(cards) > 2:
        return _("There are no straights in this game.")
    if len(groups) > 1 and max(sizes) > 3:
        return _("A bomb is played by itself, with no other cards.")
    if sizes == {1}:
        return _("Single cards are played one at a time.")
    if sizes == {2} and not in_a_row:
        return _("Pairs go together only if their ranks are in a row.")
    return _("Those cards don't make one shape together.")


def _why_weaker(view: View, play: Play, table: Play) -> str:
    facts = {"mine": play_name(play), "theirs": play_name(table)}
    if play.shape is not table.shape and table.strength:
        order = " < ".join(str(SHAPE_NAMES[shape]) for shape in big_shapes(view.rules))
        words = _("%(mine)s is a weaker shape than %(theirs)s. Ordinary shapes < %(order)s.")
        return words % {**facts, "order": order}
    if (play.shape, play.length) != (table.shape, table.length):
        return _("%(mine)s can't answer %(theirs)s: it is another shape.") % facts
    if play.shape is Shape.BOMB and len(play.cards) < len(table.cards):
        return _("%(mine)s has fewer cards than %(theirs)s.") % facts
    if (play.rank, play.strength) == (table.rank, table.strength):
        return _("%(mine)s only equals the play on the table, and an equal play never beats.") % facts
    return _("%(mine)s is lower than %(theirs)s.") % facts


def why_missed(goal: Goal, outcome: Outcome) -> str:
    play, won = outcome.play, outcome.won
    if play is None:
        return sentences(_("You passed."), what_it_paid(outcome))
    facts = {"play": play_name(play), "count": len(play.cards)}
    match goal:
        case Plays(shape) if play.shape is not shape:
            return _("That was %(play)s, not a %(shape)s.") % {**facts, "shape": SHAPE_NAMES[shape]}
        case Plays():
            return _("That is allowed, but it got rid of only %(count)d cards.") % facts
        case Passes():
            return _("You spent %(play)s on beating your own partner.") % facts
        case Keeps(shape) if play.shape is shape:
            return _("That spent your %(shape)s.") % {"shape": SHAPE_NAMES[shape]}
        case Keeps(shape):
            return _("That broke up your %(shape)s.") % {"shape": SHAPE_NAMES[shape]}
        case GoesOut(seat) if seat == ME:
            left = len(outcome.after.hand)
            return ngettext("You still hold %d card.", "You still hold %d cards.", left) % left
        case GoesOut(seat):
            return _("%(name)s could not beat %(play)s, and is not out.") % {**facts, "name": NAMES[seat]}
        case Takes(bonus=bonus) if won and won.bonus < bonus:
            return _("%(play)s takes the trick, but earns no bonus.") % facts
        case Takes(points) if won and won.points:
            words = _("The trick is yours, but with only %(points)d points, not %(wanted)d.")
            return words % {"points": won.points, "wanted": points}
        case Takes() if won:
            return _("Your side takes the trick, but there are no points in it.")
        case Takes() | GivesNoPoints():
            return what_it_paid(outcome)


def what_it_paid(outcome: Outcome) -> str:
    """Empty while the trick is open."""
    if (trick := outcome.trick) is None:
        return ""
    facts = {"name": NAMES[trick.winner], "points": trick.points, "bonus": trick.bonus}
    if trick.winner == ME and trick.points:
        taken = _("You take the trick, and its %(points)d points.")
    elif trick.winner == ME:
        taken = _("You take the trick.")
    elif trick.points:
        taken = _("%(name)s takes the trick, and its %(points)d points.")
    else:
        taken = _("%(name)s takes the trick.")
    return sentences(taken % facts, _("The bonus is %(bonus)d.") % facts if trick.bonus else "")


def sentences(*parts: object) -> str:
    """Chinese puts no space after its full stop."""
    return " ".join(filter(None, map(str, parts))).replace("。 ", "。")
