"""`interactor INPUT OUTPUT ANSWER` talks to the solution on stdin and stdout.

It accepts the solution, unless it calls `refuse`.
"""

import sys
from pathlib import Path
from typing import NoReturn


def refuse(why: str) -> NoReturn:
    sys.exit(why)


# An example: the solution guesses the case's number. Follow your problem's protocol.
secret: int = int(Path(sys.argv[1]).read_text().strip() or 42)
for _ in range(30):
    word: str = sys.stdin.readline().strip()
    if not word.isdigit():
        break
    guess: int = int(word)
    print("=" if secret == guess else "<" if secret < guess else ">", flush=True)
    if secret == guess:
        sys.exit(0)
refuse("the number was not guessed")
