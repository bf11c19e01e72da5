from . import chat, clubs, competitions, matches, rooms

__all__ = ["chat", "clubs", "competitions", "matches", "rooms"]
