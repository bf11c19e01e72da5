import argparse
import resource

from . import (
    capacity,
    club_pages,
    draws,
    engine_speed,
    history_pages,
    leaks,
    neighbours,
    recovery,
    review,
    soak,
    strain,
    tables,
    taps,
    waiting_bots,
)

PARTS = {
    "engine": (engine_speed.run, "the rules engine against collections.Counter (seconds)"),
    "saturated": (
        tables.saturated,
        "dtz, the floor and boardgame.io, flat out (5 min)",
    ),
    "paced": (tables.paced, "the same, with a move every 2 s at 100 and 500 tables (6 min)"),
    "people": (tables.people, "dtz at that pace, with hints, previews and chat (3 min)"),
    "capacity": (capacity.run, "three times the rooms that a process can carry (3 min)"),
    "strain": (strain.run, "500 tables beside bots, timeouts, a lobby and a restart (7 min)"),
    "soak": (soak.run, "memory at 500 tables over 20 min"),
    "leaks": (leaks.run, "50,000 mixed requests on each database (12 min)"),
    "neighbours": (neighbours.run, "a table beside slow requests, and a full competition's pages (4 min)"),
    "bots": (waiting_bots.run, "tables of people beside 100 programs that wait on the API (8 min)"),
    "history": (history_pages.run, "pages at 10,000 and 100,000 matches"),
    "club": (club_pages.run, "a club's pages at 200 and 20,000 matches (5 min)"),
    "draws": (draws.run, "twelve rounds of 200 entrants (seconds)"),
    "review": (review.run, "planted blunders that a review finds, and how soon it shows one (3 min)"),
    "taps": (taps.run, "the taps that a deal takes, with the page's help and without (6 min)"),
    "recovery": (recovery.run, "Chromium behind a network that goes silent"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description="Needs Linux, and Node.js for boardgame.io. See docs/performance.md.",
        epilog="parts:\n" + "\n".join(f"  {name:<11}{summary}" for name, (_run, summary) in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all, which takes over an hour")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - PARTS.keys():
        parser.error(f"no such part: {unknown.pop()}")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for part in chosen:
        PARTS[part][0]()
