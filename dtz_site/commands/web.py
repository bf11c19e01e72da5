"""`dtz web`: pages and sockets, in the scaled mode."""

import argparse
import logging

from dtz_site import startup

logger = logging.getLogger(__name__)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="dtz web", description="Serve pages and sockets.")
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    parser.add_argument("--port", type=startup.port_number, default=8000, help="default: 8000")
    options = parser.parse_args(argv)
    startup.require_scaled_mode("web")
    listener = startup.listen(options.host, options.port)
    address = f"http://{options.host}:{listener.getsockname()[1]}/"
    startup.prepare_to_serve()
    startup.serve_pages(listener, lambda: logger.info("Serving at %s", address))
    return 0
