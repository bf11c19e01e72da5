"""Ports for the servers that tests start.

A port is chosen seconds before its server listens, and stands empty while a killed server starts again. One
that the system chose could be given to any connection meanwhile, so these lie below the range that it uses.
"""

import itertools
import socket
from contextlib import suppress

_BLOCKS = range(20_000, 32_000, 200)


def _own_block():
    """The block's first UDP port is its lock: other test processes find it taken for as long as we live."""
    with socket.socket(type=socket.SOCK_DGRAM) as lock:
        for first in _BLOCKS:
            with suppress(OSError):
                lock.bind(("127.0.0.1", first))
                break
        else:
            raise RuntimeError("every block of test ports is taken")
        yield from itertools.cycle(range(first, first + _BLOCKS.step))


_ports = _own_block()


def free_port():
    for port in itertools.islice(_ports, _BLOCKS.step):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise RuntimeError("every port of this process's block is in use")
