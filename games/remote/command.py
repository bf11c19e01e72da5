"""`dtz bot`: play a function on a site, as a bot account."""

import argparse
import logging
import os
import sys

import httpx

from games.bots import outside

from .client import Client, Refused, ShutOut
from .player import Player

_TOKEN = "DTZ_TOKEN"


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dtz bot",
        description="Play a function on a site, at the tables to which hosts invite it.",
        epilog=f"The bot account's token is read from {_TOKEN}. Make both at URL/accounts/programs/.",
    )
    parser.add_argument("bot", metavar="MODULE:FUNCTION", help="a choose(view, rng), such as mybot:choose")
    parser.add_argument(
        "--url", required=True, type=_address, help="the site, such as https://dtz.example.com"
    )
    parser.add_argument(
        "--tables",
        type=int,
        choices=range(1, 11),
        default=10,
        metavar="N",
        help="decline beyond this many (10)",
    )
    args = parser.parse_args(argv)
    token = os.environ.get(_TOKEN, "").strip()
    if not (token and token.isascii() and token.isprintable()):
        parser.error(f"set {_TOKEN} to a bot account's token, from {args.url.rstrip('/')}/accounts/programs/")
    try:
        choose = outside.load(args.bot)
    except outside.CannotLoad as error:
        parser.error(str(error))
    _log_to_the_terminal()
    try:
        Player(Client(args.url, token), choose, args.tables).run()
    except (ShutOut, Refused) as ending:
        print(f"dtz: {ending}", file=sys.stderr)
        return 1


def _address(text: str) -> str:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if url.scheme not in ("http", "https") or not url.host:
        raise argparse.ArgumentTypeError("it must start with http:// or https:// and name a host")
    return text


def _log_to_the_terminal() -> None:
    handler, logger = logging.StreamHandler(sys.stderr), logging.getLogger("games.remote")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
