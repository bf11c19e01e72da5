"""How the site is, for monitors, `dtz doctor` and the admin."""
