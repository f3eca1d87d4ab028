"""Runs the script in argv[1] once for each input, each time in a fork of this process.

An input and an output each follow a line with their length. The length -1 says that the run failed.
"""

import atexit
import gc
import os
import signal
import sys
from types import CodeType, ModuleType

SECONDS = 1


def run(code: CodeType) -> int:
    """Does what Python does with a script, without its slow ending."""
    signal.alarm(SECONDS)
    script = sys.modules["__main__"] = ModuleType("__main__")
    script.__file__ = code.co_filename
    try:
        exec(code, vars(script))  # noqa: S102
    except SystemExit as ending:
        if ending.code:
            return 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    vars(script).clear()
    return 0


def main() -> None:
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    with open(sys.argv[0], "rb") as source:
        code = compile(source.read(), sys.argv[0], "exec")
    for name in {"bisect", "collections", "functools", "heapq", "itertools", "math", "re"} & set(code.co_names):
        __import__(name)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for number, name in enumerate(["stdin", "stdout"]):
        os.dup2(os.open(name, os.O_RDWR | os.O_CREAT), number)
        os.remove(name)
    gc.disable()
    while length := requests.readline():
        for number, content in enumerate([requests.read(int(length)), b""]):
            os.pwrite(number, content, 0)
            os.ftruncate(number, len(content))
            os.lseek(number, 0, os.SEEK_SET)
        if os.fork() == 0:
            status = 1
            try:
                status = run(code)
            finally:
                os._exit(status)
        has_failed = os.wait()[1] != 0
        output = os.pread(1, os.fstat(1).st_size, 0)
        replies.write(b"-1\n" if has_failed else b"%d\n" % len(output) + output)
        replies.flush()


main()
