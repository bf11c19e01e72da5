"""Tables to and from the database, and the word that one has changed. The only hand-written SQL."""
