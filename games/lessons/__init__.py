"""The lessons at /learn/: what they ask (`course`), and how a try is played out and judged (`attempts`)."""
