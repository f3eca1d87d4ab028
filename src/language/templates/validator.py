"""`validator` reads an input on stdin. It is valid, unless this calls `refuse`."""

import sys
from typing import NoReturn


def refuse(why: str) -> NoReturn:
    sys.exit(why)


# An example: a count, then that many numbers. Check your problem's limits instead.
count, *values = map(int, sys.stdin.read().split())
if not 1 <= count <= 200_000:
    refuse("the count is out of range")
if len(values) != count:
    refuse("the count is not the number of values")
