"""Ratings and statistics: everything here can be rebuilt from the stored results."""
