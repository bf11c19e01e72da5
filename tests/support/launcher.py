"""`dtz`, with the tests' dice and wall clock: python -m tests.support.launcher COMMAND ..."""

import sys

from .seeding import follow_the_seed
from .wall_clock import follow_the_clock


def follow_the_tests(role):
    follow_the_clock()
    follow_the_seed(role)


if __name__ == "__main__":
    follow_the_tests(sys.argv[1])

    from dtz_site.cli import main

    sys.exit(main())
