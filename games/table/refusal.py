class Refused(Exception):
    """A command that can't be done. Nothing has changed, and the text is for the person who asked."""


class Stale(Refused):
    """The table has moved on since the caller looked. There is nothing to tell them but the new state."""


class Busy(Exception):
    """Someone else holds the room's lock, and the caller has other rooms to serve."""
