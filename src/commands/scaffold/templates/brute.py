"""A slow solution that is plainly right. Its output is taken as the answer."""

import sys


def solve(tokens: list[str]) -> None:
    """Print the answer."""


solve(sys.stdin.read().split())
