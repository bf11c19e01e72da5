"""Playing a function on a site, through its API. It needs no database or settings."""
