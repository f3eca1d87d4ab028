"""`checker INPUT OUTPUT ANSWER` accepts the output, unless it calls `refuse`."""

import sys
from pathlib import Path
from typing import NoReturn


def refuse(why: str) -> NoReturn:
    sys.exit(why)


given, output, answer = (Path(name).read_bytes().split() for name in sys.argv[1:4])

# An example: the same tokens as the answer. Check your problem's conditions instead.
if output != answer:
    refuse("the output is not the answer")
