"""Runs a script in pdb, with a file on its stdin and the terminal left to pdb."""

import os
import pdb  # noqa: T100
import sys
import traceback

case: str = sys.argv.pop(1)
will_crash: bool = sys.argv.pop(1) == "true"
del sys.argv[0]
script: str = sys.argv[0]
sys.path[0] = os.path.dirname(script)
debugger: pdb.Pdb = pdb.Pdb(stdin=os.fdopen(os.dup(0)), stdout=sys.stdout)
os.dup2(os.open(case, os.O_RDONLY), 0)
names: dict[str, str] = {"__name__": "__main__", "__file__": script}
with open(script, "rb") as source:
    code = compile(source.read(), script, "exec")
try:
    if will_crash:
        exec(code, names)  # noqa: S102
    else:
        debugger.run(code, names)
except Exception as error:  # noqa: BLE001
    traceback.print_exception(type(error), error, error.__traceback__)
    debugger.reset()
    debugger.interaction(None, error.__traceback__)
