"""The lobby, and a room's pages."""
