"""Draws a table for one viewer, as HTML for each slot of the page."""
