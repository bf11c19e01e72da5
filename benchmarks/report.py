from collections.abc import Iterable, Sequence


def print_table(title: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}", flush=True)
    for row in rows:
        print_row(row)


def print_row(row: Sequence[object]) -> None:
    print(f"| {' | '.join(map(str, row))} |", flush=True)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
