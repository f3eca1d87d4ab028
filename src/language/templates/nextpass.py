"""`nextpass INPUT OUTPUT PASS` prints the input of the next pass.

It gets the input, the output and the number of the pass that has just ended. To reject
that output, it calls `refuse`.
"""

import sys
from pathlib import Path
from typing import NoReturn


def refuse(why: str) -> NoReturn:
    sys.exit(why)


given, message = (Path(name).read_text(errors="replace") for name in sys.argv[1:3])

# An example: the word "second", and then the message. Follow your problem's protocol.
if not message:
    refuse("the message is empty")
print("second")
print(message, end="")
