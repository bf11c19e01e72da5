"""`dtz arena`: play one bot against others, and report how it does."""

import argparse
import json
import os
import sys
from concurrent.futures import BrokenExecutor
from itertools import count, islice, product
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from games.bots import LEVELS, SPARRING
from games.engine import MODES, Rules
from games.engine.rules import DEFAULTS, OPTIONS

from . import BotFault, Contest, CpuUse, Estimate, Summary
from .workers import Workers

_MOST_JOBS = 256
_COLUMNS = "{:<12} {:>7} {:>7}  {:<21}  {:<21}  {}"


class Row(NamedTuple):
    contest: Contest
    summary: Summary


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    try:
        rows, cpu = _results(args)
    except BotFault as fault:
        print(fault, _kept(fault.record), sep="\n\n", file=sys.stderr)
        return 1
    except BrokenExecutor:
        print("A bot's process died without an exception, so there is no record.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    print(json.dumps(_as_data(args, rows, cpu), indent=2) if args.json else _as_text(rows, cpu))
    return 0


def figures(argv: list[str]) -> dict[str, Any]:
    """What `--json` prints, for a program. A BotFault or Ctrl-C is raised."""
    args = _parser().parse_args(argv)
    return _as_data(args, *_results(args))


def _results(args: argparse.Namespace) -> tuple[list[Row], dict[str, CpuUse]]:
    refuse = _parser().error
    cpu: dict[str, CpuUse] = {}
    if args.matches < 1:
        refuse("--matches must be at least 1")
    if not 1 <= args.jobs <= _MOST_JOBS:
        refuse(f"--jobs must be from 1 to {_MOST_JOBS}")
    with Workers(args.jobs) as workers:
        try:
            contests = _contests(args, cpu)
            workers.check([args.challenger, *args.opponents])
        except ValueError as error:
            refuse(str(error))
        return _play(contests, args.matches, workers), cpu


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dtz arena",
        description="Play a bot against others on the same deals, with the seats rotated.",
        epilog=f"Levels: {', '.join(LEVELS)}. Sparring opponents: {', '.join(SPARRING)}. "
        "Your own bot, on either side: mybot:choose, for choose(view, rng) in mybot.py.",
    )
    add = parser.add_argument
    add("challenger", nargs="?", default="hard", metavar="BOT", help="takes one side (default: hard)")
    add(
        "opponents",
        nargs="*",
        default=["normal"],
        metavar="OPPONENT",
        help="takes the rest (default: normal)",
    )
    add("--matches", type=int, default=60, help="for each combination, rounded up to whole rotations (60)")
    add("--seed", type=int, default=1, help="picks the deals (1)")
    add("--mode", choices=MODES, action="append", help="only this mode; may be repeated")
    add("--players", type=int, choices=(2, 3, 4), action="append", help="only this count; may be repeated")
    add("--jobs", type=int, default=min(_cores(), _MOST_JOBS), help="processes to play in (one a core)")
    add("--json", action="store_true", help="print the figures as JSON")
    add("--regional", action="store_true", help="start from each game's regional set of options")
    # An option that is not given stays out of the result, so that it does not undo the regional set.
    add = parser.add_argument_group("house options", argument_default=argparse.SUPPRESS).add_argument
    for name in DEFAULTS:
        option, flag = OPTIONS[name], name.replace("_", "-")
        if option.default is True:
            add(f"--no-{flag}", dest=name, action="store_false", help=option.effect or f"Not: {option.help}")
        elif option.is_switch:
            add(f"--{flag}", action="store_true", help=option.help)
        else:
            kind = int if option.limits else type(option.default)
            add(
                f"--{flag}",
                type=kind,
                choices=option.choices or None,
                help=f"{option.label} ({option.default})",
            )
    add("--no-cap", dest="cap", action="store_const", const=None, help="Needs --max-deals")
    return parser


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _contests(args: argparse.Namespace, cpu: dict[str, CpuUse]) -> list[Contest]:
    options = {name: value for name, value in vars(args).items() if name in DEFAULTS}
    game = Rules.regional if args.regional else Rules
    return [
        Contest(game(mode, players, **options), args.challenger, opponent, args.seed, cpu)
        for opponent, mode, players in product(args.opponents, args.mode or MODES, args.players or (2, 3, 4))
    ]


def _play(contests: list[Contest], matches: int, workers: Workers) -> list[Row]:
    def rotations(contest: Contest) -> int:
        return max(2, -(-matches // contest.rules.sides))

    rows = []
    played = workers.play((contest, number) for contest in contests for number in range(rotations(contest)))
    total = sum(rotations(contest) * contest.rules.sides for contest in contests)
    with tqdm(total=total, unit="match", leave=False, disable=None) as progress:
        for contest in contests:
            progress.set_description(f"{contest.opponent} {contest.rules.mode} {contest.rules.players}")
            outcomes = []
            for outcome in islice(played, rotations(contest)):
                outcomes.append(outcome)
                progress.update(outcome.matches)
            rows.append(Row(contest, Summary.of(outcomes)))
    return rows


def _kept(record: dict[str, Any]) -> str:
    """Saves the record under a new name in the current folder, and says how to use it."""
    text = json.dumps(record)
    path = next(path for number in count(1) if not (path := Path(f"fault-{number}.json")).exists())
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        return f"The record could not be saved here ({error.strerror}). It is:\n{text}"
    return (
        f"The match so far is in {path}, which `dtz referee` reads. To ask the bot again, in Python:\n"
        f"    from games.arena import failed_turn\n"
        f'    choose(*failed_turn("{path}"))'
    )


def _as_text(rows: list[Row], cpu: dict[str, CpuUse]) -> str:
    lines, opponent = [], None
    for contest, summary in rows:
        if contest.opponent != opponent:
            opponent = contest.opponent
            lines += ["", f"{contest.challenger} against {opponent}, seed {contest.seed}, with 95% intervals"]
            lines.append(
                _COLUMNS.format("mode", "players", "matches", "match wins", "deal wins", "lead a deal")
            )
        figures = _percent(summary.match_wins), _percent(summary.deal_wins), _points(summary.lead_a_deal)
        lines.append(_COLUMNS.format(contest.rules.mode, contest.rules.players, summary.matches, *figures))
    lines += ["", "An even result is 50%, or 33.3% with three players, and a lead of 0 points."]
    for bot, use in cpu.items():
        mean, worst = 1000 * use.total / use.decisions, 1000 * use.worst
        lines.append(f"CPU a decision, {bot}: {mean:.2f} ms on average, {worst:.1f} ms at worst")
    return "\n".join(lines[1:])


def _percent(share: Estimate) -> str:
    return f"{share.value:6.1%} ({100 * share.low:.1f}-{100 * share.high:.1f})"


def _points(lead: Estimate) -> str:
    return f"{lead.value:+6.1f} ({lead.low:+.1f} to {lead.high:+.1f})"


def _as_data(args: argparse.Namespace, rows: list[Row], cpu: dict[str, CpuUse]) -> dict[str, Any]:
    results = [
        {"opponent": contest.opponent, "mode": contest.rules.mode, "players": contest.rules.players}
        | {
            name: figure._asdict() if isinstance(figure, Estimate) else figure
            for name, figure in summary._asdict().items()
        }
        for contest, summary in rows
    ]
    cpu_ms = {
        bot: {"decisions": use.decisions, "mean": 1000 * use.total / use.decisions, "worst": 1000 * use.worst}
        for bot, use in cpu.items()
    }
    return {"challenger": args.challenger, "seed": args.seed, "results": results, "cpu_ms": cpu_ms}
