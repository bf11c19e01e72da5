import os
import signal

import pytest

from dtz_site.common.child_process import ChildFailed, ChildProcess


@pytest.mark.parametrize("blow", [signal.SIGSTOP, signal.SIGKILL])
def test_a_child_that_hangs_or_dies_is_ended_and_replaced(blow):
    child = ChildProcess(niceness=0, patience_seconds=0.2)
    first = child.run(os.getpid)
    os.kill(first, blow)
    with pytest.raises(ChildFailed):
        child.run(os.getpid)
    assert child.run(os.getpid) != first
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)


def test_work_that_raises_costs_no_child():
    child = ChildProcess(niceness=0, patience_seconds=30)
    first = child.run(os.getpid)
    with pytest.raises(ChildFailed, match="ValueError"):
        child.run(int, "five")
    assert child.run(os.getpid) == first
