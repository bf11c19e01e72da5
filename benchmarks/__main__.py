import argparse
import resource

from . import (
    at_once,
    capacity,
    club_pages,
    draws,
    engine_speed,
    judge,
    neighbours,
    restoring,
    review,
    tables,
    taps,
)

PARTS = {
    "engine": (engine_speed.run, "the rules engine against collections.Counter (seconds)"),
    "paced": (tables.paced, "dtz, the floor and boardgame.io, at 100 and 500 tables (5 min)"),
    "people": (tables.people, "dtz at that pace, with previews and chat (3 min)"),
    "capacity": (capacity.run, "three times the rooms that a process can carry (3 min)"),
    "neighbours": (neighbours.run, "a table beside slow requests, and a full competition's pages (4 min)"),
    "club": (club_pages.run, "a club's pages at 200 and 20,000 matches (5 min)"),
    "restore": (restoring.run, "backing up, rating again and restoring 20,000 matches (5 min)"),
    "draws": (draws.run, "twelve rounds of 200 entrants (seconds)"),
    "review": (review.run, "planted blunders that a review finds, and how soon it shows one (3 min)"),
    "coach": (judge.coach, "whether a review faults what the coach advised (4 min)"),
    "thinking": (judge.thinking, "30 tables of hard bots beside a queue of reviews (3 min)"),
    "at-once": (at_once.run, "how soon a tap shows on a slow phone, and a clip is heard (3 min)"),
    "taps": (taps.run, "the taps that a deal takes, with the page's help and without (6 min)"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description="Needs Linux, and Node.js for boardgame.io. See docs/performance.md.",
        epilog="parts:\n" + "\n".join(f"  {name:<11}{summary}" for name, (_run, summary) in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="default: all, which takes about half an hour"
    )
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - PARTS.keys():
        parser.error(f"no such part: {unknown.pop()}")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for part in chosen:
        PARTS[part][0]()
