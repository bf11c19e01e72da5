"""A puzzle on the table's own felt, with every hand face up."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse

from dtz_site.common import fragments
from dtz_site.common.fragments import page_language
from games.engine import Cards, Match, format_cards
from games.lessons import staging
from games.lessons.screens import sitters_for
from games.live.screen import felt
from games.live.screen.card_markup import Parts, cards_markup
from games.live.screen.screens import Screen

from .puzzle import ME, Puzzle
from .words import THEMES, goal_of


@dataclass(frozen=True)
class Stage:
    puzzle: Puzzle
    rating: int
    theme: str = ""
    """The one that she is practising, if any."""

    def my_turn(self, game: Match, line: list[Cards], complaint: str = "") -> Screen:
        """`line` is her moves so far. The page sends it back with the next."""
        screen = self.showing(game, complaint=complaint, is_under_way=bool(line))
        view = game.view(ME)
        screen.parts["cue"] = fragments.render("table/cue.html", mine=True, leads=view.to_beat is None)
        screen.parts["controls"] = fragments.render("puzzles/my_turn.html", may_pass=view.may_pass)
        screen.state.update(
            mine=True, effects=None, line="".join(f"{format_cards(cards)}," for cards in line)
        )
        return screen

    def judged(
        self, game: Match, verdict: str, is_solved: bool, standing: str, was_shown: bool = False
    ) -> Screen:
        is_over = is_solved or was_shown
        themes = [THEMES[theme] for theme in self.puzzle.themes if is_over]
        words = {"verdict": verdict, "is_solved": is_solved, "was_shown": was_shown, "standing": standing}
        screen = self.showing(game, themes=themes, **words)
        following = reverse("next_puzzle", query={"theme": self.theme, "after": self.puzzle.key})
        screen.parts["controls"] = fragments.render(
            "puzzles/onward.html", is_over=is_over, following=following
        )
        return screen

    def showing(self, game: Match, **words: Any) -> Screen:
        puzzle, view = self.puzzle, game.view(ME)
        drawn = felt.Felt(view, sitters_for(view.rules), page_language(), show_counts=False)
        others = range(1, view.rules.players)
        parts: Parts = {
            **drawn.parts_for(view),
            **{f"held-{felt.position_of(view, seat)}": cards_markup(game.view(seat).hand) for seat in others},
            **dict.fromkeys(("cue", "controls"), ""),
            "info": fragments.render("puzzles/info.html", rules=view.rules, rating=self.rating),
            "banner": fragments.render("puzzles/task.html", goal=goal_of(puzzle), **words),
        }
        address = (
            reverse("puzzle_in_theme", args=[self.theme, puzzle.key])
            if self.theme
            else reverse("puzzle", args=[puzzle.key])
        )
        return Screen(parts, staging.state_of(drawn, view, puzzle.key, address))
