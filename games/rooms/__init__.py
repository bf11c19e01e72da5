"""A room's pages, forms and API."""
