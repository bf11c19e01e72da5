"""Carries requests to the front door, and each change to sockets, polls and waiting programs."""
