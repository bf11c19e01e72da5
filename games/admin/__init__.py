from . import chat, competitions, matches, rooms

__all__ = ["chat", "competitions", "matches", "rooms"]
