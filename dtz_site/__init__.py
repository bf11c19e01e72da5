"""The site as a whole: its settings, its processes, its backups and its health."""

from importlib.metadata import version

VERSION = version("dtz")


class Trouble(Exception):
    """Stops a command with this message, and no traceback."""
