"""Everything that a browser talks to: pages, the live table's socket, and the HTML that both send."""
