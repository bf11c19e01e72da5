"""Endings to solve with every hand face up (残局)."""
