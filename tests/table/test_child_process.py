import os
import signal
import time
from contextlib import suppress

import pytest

from dtz_site.common.child_process import ChildFailed, ChildProcess
from tests.support.site import wait_until


def pid_once_started(child):
    def answer():
        with suppress(ChildFailed):
            return child.run(os.getpid)

    return wait_until(answer, what="the child to start")


def test_a_child_that_is_slow_to_start_is_not_waited_for_and_its_late_answer_is_dropped():
    child = ChildProcess(niceness=0, patience_seconds=0.2)
    with pytest.raises(ChildFailed, match="still starting"):
        child.run(time.sleep, 0.5)
    process = child._child[0]
    assert pid_once_started(child) == process.pid


@pytest.mark.parametrize("blow", [signal.SIGSTOP, signal.SIGKILL])
def test_a_child_that_hangs_or_dies_is_ended_and_replaced(blow):
    child = ChildProcess(niceness=0, patience_seconds=0.2)
    first = pid_once_started(child)
    os.kill(first, blow)
    with pytest.raises(ChildFailed):
        child.run(os.getpid)
    assert pid_once_started(child) != first
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)


def test_work_that_raises_costs_no_child():
    child = ChildProcess(niceness=0, patience_seconds=30)
    first = child.run(os.getpid)
    with pytest.raises(ChildFailed, match="ValueError"):
        child.run(int, "five")
    assert child.run(os.getpid) == first
