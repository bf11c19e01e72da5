"""Carries requests from a page to the front door, and screens back. It draws nothing."""
