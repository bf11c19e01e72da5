"""Competitions: entering, seating, rounds and standings."""
