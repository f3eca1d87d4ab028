"""Runs the script in argv[1], and writes where it is every few milliseconds, as faulthandler does.

A signal handler in Python would name the wrong line, since it runs only when a loop goes round.
"""

import ast
import builtins
import faulthandler
import mmap
import os
import signal
import sys
import time
from types import CodeType, ModuleType

SECONDS = 0.005
MAIN = "<main>"
LINE = "_judge_line"
AFTER_CALL = "_judge_after_call"


class Marker(ast.NodeTransformer):
    """Makes a script store its line before each statement, and again after each call."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field in ["body", "orelse", "finalbody"]:
            block = getattr(node, field, None)
            if isinstance(block, list):
                block[:] = [new for statement in block for new in marked(statement)]
        if isinstance(node, (ast.For, ast.While)):
            node.body.append(mark(node))
        if isinstance(node, ast.Call):
            arguments = [ast.Constant(node.lineno), node]
            return ast.copy_location(ast.Call(ast.Name(AFTER_CALL, ast.Load()), arguments, []), node)
        return node


def mark(statement: ast.stmt) -> ast.stmt:
    return ast.parse(f"{LINE}[0] = {statement.lineno}").body[0]


def marked(statement: ast.stmt) -> "list[ast.stmt]":
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    return [statement] if is_docstring or is_future else [mark(statement), statement]


def observe_from_a_fork(source: bytes, samples: int) -> CodeType:
    """PyPy's compiled loops keep no line, so the script stores it where another process reads it."""
    tree = ast.fix_missing_locations(Marker().visit(ast.parse(source)))
    code = compile(tree, MAIN, "exec")
    line = __import__("_cffi_backend").FFI().from_buffer("int[]", mmap.mmap(-1, 4))

    def after_call(number: int, result: object) -> object:
        line[0] = number
        return result

    vars(builtins).update({LINE: line, AFTER_CALL: after_call})
    if os.fork() == 0:
        os.closerange(0, 3)
        while True:
            time.sleep(SECONDS)
            os.write(samples, f'Stack\n  File "{MAIN}", line {line[0]} in main\n'.encode())
    return code


def observe_by_signals(source: bytes, samples: int) -> CodeType:
    code = compile(source, MAIN, "exec")
    # This action comes back while Python shuts down. The default one would end the process.
    signal.signal(signal.SIGPROF, signal.SIG_IGN)
    faulthandler.register(signal.SIGPROF, samples, all_threads=False)
    signal.setitimer(signal.ITIMER_PROF, SECONDS, SECONDS)
    return code


def main() -> None:
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    samples = os.open(".judge-samples", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    observe = observe_from_a_fork if sys.implementation.name == "pypy" else observe_by_signals
    with open(sys.argv[0], "rb") as source:
        code = observe(source.read(), samples)
    script = sys.modules["__main__"] = ModuleType("__main__")
    script.__file__ = sys.argv[0]
    exec(code, vars(script))  # noqa: S102


main()
