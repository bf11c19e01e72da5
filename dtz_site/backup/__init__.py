"""`dtz-backup/1`: gzipped JSON lines that either database can read back. docs/backup.md has the format."""

FORMAT = "dtz-backup/1"
