"""The site as a whole: its settings, its processes, its backups and its health."""

from importlib.metadata import version

VERSION = version("dtz")


class Trouble(Exception):
    """Stops a command with these words, and no traceback.

    They may be lazy, to be read in any language. `detail` is another program's own words.
    """

    def __init__(self, words: object, detail: object = "") -> None:
        super().__init__(words, str(detail).strip())
        self.words, self.detail = self.args

    def __str__(self) -> str:
        return str(self.words)
