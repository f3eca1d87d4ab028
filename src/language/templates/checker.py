"""`checker INPUT OUTPUT ANSWER` exits with 0 to accept, and with 1 to refuse."""

import sys
from pathlib import Path

given, output, answer = (Path(name).read_bytes().split() for name in sys.argv[1:4])

# An example: the same tokens as the answer. Check your problem's conditions.
if output != answer:
    sys.exit("the output is not the answer")
