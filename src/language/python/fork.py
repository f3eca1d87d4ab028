"""Runs the script in argv[1] once for each input, each time in a fork of this process.

An input follows a line with its length. A reply follows a line with its kind and its length. It is the
script's `output`, or the place where it `failed`, or it says that the script was `stopped`.
"""

import atexit
import gc
import os
import signal
import sys
from types import CodeType, ModuleType

SECONDS = 1
FAILED = 87


def run(code: CodeType) -> None:
    """Does what Python does with a script, without its slow ending."""
    signal.alarm(SECONDS)
    script = sys.modules["__main__"] = ModuleType("__main__")
    script.__file__ = code.co_filename
    try:
        exec(code, vars(script))  # noqa: S102
    except SystemExit as ending:
        if ending.code:
            raise
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    vars(script).clear()


def place_of(error: BaseException) -> bytes:
    """The kind of the error, and the lines of the calls that led to it."""
    lines = set()
    call = error.__traceback__
    while call:
        lines.add(call.tb_lineno)
        call = call.tb_next
    return ascii((type(error), sorted(lines))).encode()


def run_and_exit(code: CodeType) -> None:
    status = 1
    try:
        run(code)
        status = 0
    except BaseException as error:  # noqa: BLE001
        os.ftruncate(1, os.pwrite(1, place_of(error), 0))
        status = FAILED
    finally:
        os._exit(status)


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
            run_and_exit(code)
        kind = {0: b"output", FAILED << 8: b"failed"}.get(os.wait()[1], b"stopped")
        output = os.pread(1, os.fstat(1).st_size, 0)
        replies.write(b"%s %d\n" % (kind, len(output)) + output)
        replies.flush()


main()
