"""Measurements, each printed as a Markdown table. docs/performance.md has the method and the figures."""
