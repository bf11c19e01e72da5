import argparse
import sys
from pathlib import Path

from tests.drill.drill import Drill
from tests.drill.planted import FAULTS
from tests.support.seeding import seeding


def main():
    parser = argparse.ArgumentParser(
        prog="scripts/drill", description="Break the site's parts while tables play."
    )
    parser.add_argument(
        "--mode", choices=["scaled", "embedded"], help="default: both, three faults in four scaled"
    )
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--plant", choices=FAULTS, default="", help="plant a fault, which the drill must catch"
    )
    parser.add_argument("--logs", type=Path, metavar="FOLDER", help="keep the site's logs there")
    options = parser.parse_args()
    if options.logs:
        options.logs.mkdir(parents=True, exist_ok=True)
    embedded = options.faults // 4
    shares = (
        {options.mode: options.faults}
        if options.mode
        else {"scaled": options.faults - embedded, "embedded": embedded}
    )
    failed = False
    for mode, faults in shares.items():
        with seeding() as set_seed:
            set_seed(options.seed)
            drill = Drill(
                mode,
                options.tables,
                max(1, faults),
                options.seed,
                plant=options.plant,
                keep_logs_in=options.logs,
            )
            figures, wrong = drill.run()
        print(f"{mode}, {options.tables} tables")
        for name, figure in figures.items():
            print(f"  {name}: {figure}")
        for name, cases in wrong.items():
            print(f"  {name}: {len(cases)}", cases[:20] or "", flush=True)
        failed |= any(wrong.values())
    print("FAILED" if failed else "passed")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
