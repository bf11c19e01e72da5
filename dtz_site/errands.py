"""Work that a serving process hands to a child: it loads a large library, and waits on other machines."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble

Answer = TypeVar("Answer")


class TimedOut(Trouble):
    pass


def run(work: Callable[..., Answer], *arguments: Any, seconds: float) -> Answer:
    """Django is not set up there. The arguments go through a pipe, where no other user can read them."""
    command = [sys.executable, "-P", "-m", __name__]
    try:
        child = subprocess.run(
            command, input=pickle.dumps((work, arguments)), capture_output=True, timeout=seconds, check=True
        )
    except subprocess.TimeoutExpired:
        raise TimedOut(_("No answer came in time.")) from None
    except (OSError, subprocess.CalledProcessError):
        raise Trouble(_("The server could not run this. It may be short of memory.")) from None
    answer: Answer = pickle.loads(child.stdout)
    if isinstance(answer, Trouble):
        raise answer
    return answer


def _do_as_told() -> None:
    work, arguments = pickle.load(sys.stdin.buffer)
    try:
        answer = work(*arguments)
    except Trouble as trouble:
        answer = trouble
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _do_as_told()
