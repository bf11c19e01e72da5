"""Matches that have been played: their records, lists, replays and reviews."""
