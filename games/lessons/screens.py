"""A step of a lesson, drawn on the live table's own felt and desk."""

from dataclasses import dataclass
from typing import Any

from dtz_site.common import fragments
from dtz_site.common.fragments import page_language
from games.engine import Cards, IllegalMove, Match, Rules, format_cards, parse_cards
from games.live.screen import felt
from games.live.screen.card_markup import Parts
from games.live.screen.screens import Screen
from games.live.screen.sheets import deal_sheet

from . import staging
from .course import LESSONS
from .exercises import ME, Choice, Exercise, Question, attempt
from .progress import Place, Progress, places_in
from .words import NAMES, sentences, what_it_paid, why_illegal, why_missed

_FACES = ("🐼", "🐯", "🐰", "🐵")


def sitters_for(rules: Rules) -> tuple[felt.Sitter, ...]:
    return tuple(felt.Sitter(str(NAMES[seat]), _FACES[seat]) for seat in range(rules.players))


@dataclass(frozen=True)
class Response:
    """What the page shows in turn, after a move or an answer."""

    screens: list[Screen]
    succeeds: bool = False


@dataclass(frozen=True)
class Stage:
    place: Place
    progress: Progress
    invitation: str
    """The address of the room or club that the learner came from, if any."""

    def opening(self, complaint: str = "") -> Screen:
        step = self.place.step
        screen = self._screen(step.position.game, complaint=complaint)
        screen.state["effects"] = None
        if isinstance(step, Question):
            screen.parts["sheet-footer"] = self._render("choices")
            return screen
        view, solution = step.position.game.view(ME), format_cards(parse_cards(step.solution))
        screen.parts["cue"] = fragments.render("table/cue.html", mine=True, leads=view.to_beat is None)
        screen.parts["controls"] = fragments.render("table/my_turn.html", may_pass=view.may_pass)
        # The hint comes with the step, to spare the network. With no `picks`, a tap raises one card.
        hint = {"hints": [solution] if solution else [], "passes": not solution}
        screen.state.update(mine=True, hint={**hint, "reasons": {solution: str(step.tip)}})
        return screen

    def after_move(self, exercise: Exercise, cards: Cards) -> Response:
        try:
            games, outcome, succeeds = attempt(exercise, cards)
        except IllegalMove as error:
            why = why_illegal(error, exercise.position.game.view(ME), cards)
            return Response([self.opening(sentences(why, exercise.tip))])
        if succeeds:
            verdict = sentences(what_it_paid(outcome), exercise.moral)
        else:
            verdict = sentences(why_missed(exercise.goal, outcome), exercise.tip)
        return Response([*map(self._screen, games), self._judged(games[-1], verdict, succeeds)], succeeds)

    def after_answer(self, choice: Choice) -> Response:
        if not choice.is_right:
            return Response([self.opening(str(choice.explanation))])
        return Response([self._judged(self.place.step.position.game, str(choice.explanation), True)], True)

    def _judged(self, game: Match, verdict: str, succeeds: bool) -> Screen:
        screen = self._screen(game, verdict=verdict, succeeds=succeeds)
        slot = "sheet-footer" if screen.state["sheet"] else "controls"
        screen.parts[slot] = self._render("onward", succeeds=succeeds, invitation=self.invitation)
        return screen

    def _screen(self, game: Match, **words: Any) -> Screen:
        place, view, language = self.place, game.view(ME), page_language()
        drawn, has_sheet = (
            felt.Felt(view, sitters_for(view.rules), language, True),
            isinstance(place.step, Question),
        )
        done = self.progress.after(place) if words.get("succeeds") else self.progress
        marks = [(each == place, each.key in done.done) for each in places_in(place.lesson)]
        parts: Parts = {
            **drawn.parts_for(view),
            **dict.fromkeys(("cue", "controls", "sheet", "sheet-footer"), ""),
            "info": self._render("info", number=LESSONS.index(place.lesson) + 1, count=len(LESSONS)),
            "banner": self._render("task", marks=marks, **words),
        }
        if has_sheet:
            # With hands this small, nearly the whole deck would show as set aside.
            parts["sheet"] = self._render(
                "sheet", deal={**deal_sheet(game, drawn.names.whole, ME), "aside": ()}
            )
        state = staging.state_of(drawn, view, place.key, place.get_absolute_url())
        return Screen(parts, state | {"sheet": has_sheet})

    def _render(self, name: str, **context: Any) -> str:
        return fragments.render(f"learn/{name}.html", place=self.place, **context)
