"""`scripts/deploy`. It runs before anything is installed, so it uses only the standard library."""
