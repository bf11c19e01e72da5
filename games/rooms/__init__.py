"""Rooms before and between matches: opening, finding and joining them, the host's powers, and chat."""
