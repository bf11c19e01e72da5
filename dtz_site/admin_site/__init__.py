"""Django's admin, with the pages from which the owner looks after the server."""
