"""Everything is said in both languages: a rented server's locale tells nothing of its reader's."""

import sys


class Stop(Exception):
    """Ends the command with this message, and no traceback. `detail` is another program's own words."""

    def __init__(self, chinese: str, english: str, detail: str = "") -> None:
        super().__init__("\n".join(filter(None, (detail.strip(), chinese, english))))


def say(chinese: str, english: str) -> None:
    print(f"\n{chinese}\n{english}")


def agree_on(changes: list[tuple[str, str]], already_agreed: bool) -> None:
    chinese, english = ("".join(f"\n  - {line}" for line in lines) for lines in zip(*changes, strict=True))
    say(f"将要做这些改动：{chinese}", f"This will:{english}")
    if already_agreed:
        return
    print("\n继续吗？Go on? [y/N] ", end="", flush=True)
    if sys.stdin.readline(20).strip().lower() not in ("y", "yes", "是"):
        raise Stop(
            "没有做任何改动。输入 y 或加上 --yes 才会继续。", "Nothing was changed. Answer y, or add --yes."
        )
