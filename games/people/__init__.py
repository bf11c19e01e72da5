"""A person across rooms, matches, competitions and clubs: what is theirs, and what a change does."""
