"""How the site's processes meet their libraries and services."""
