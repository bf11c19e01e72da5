import argparse
import resource

from . import engine_speed, history_pages, recovery, soak, strain, tables

PARTS = {
    "engine": engine_speed.run,
    "history": history_pages.run,
    "recovery": recovery.run,
    "saturated": tables.saturated,
    "paced": tables.paced,
    "strain": strain.run,
    "soak": soak.run,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark", description="Needs Linux; the peer needs Node.js."
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default: all")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - PARTS.keys():
        parser.error(f"no such part: {unknown.pop()}")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for part in chosen:
        PARTS[part]()
