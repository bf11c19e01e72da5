#!/usr/bin/env python
"""The same as the `dtz` command."""

import sys

from dtz_site.cli import main

if __name__ == "__main__":
    sys.exit(main())
