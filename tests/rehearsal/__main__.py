import argparse
import signal
import time
from contextlib import suppress
from pathlib import Path

from . import acts, containers
from .server import NAME, server_to_rent

parser = argparse.ArgumentParser(prog="scripts/rehearse", description="Run scripts/deploy in a fresh Debian.")
parser.add_argument("folder", type=Path, help="where to build it; the untouched system is kept for next time")
parser.add_argument("--suite", default="bookworm", help="default: bookworm")
parser.add_argument("--stay", action="store_true", help="only start the server, to try the guide by hand")
parser.add_argument("--containers", action="store_true", help="run the Docker files instead, with podman")
options = parser.parse_args()
signal.signal(signal.SIGTERM, signal.default_int_handler)

with server_to_rent(options.folder.resolve(), options.suite) as server:
    if not options.containers:
        server.rent()
    if options.stay:
        print(f"{NAME} leads to the server, and /root/dtz is this source. Ctrl-C stops it. To log in:")
        print(*server.log_in)
        with suppress(KeyboardInterrupt):
            signal.pause()
    else:
        for act in containers.ACTS if options.containers else acts.ACTS:
            began = time.monotonic()
            act(server)
            print(f"ok  {act.__name__.replace('_', ' ')} ({time.monotonic() - began:.0f} s)")
