import sys


def solve(tokens: list[str]) -> None:
    """Print the answer."""


solve(sys.stdin.read().split())
