"""Pages about matches that have been played, and about their players."""
