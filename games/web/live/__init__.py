"""An open room in a browser: what it shows, what it can ask for, and the connection between."""
