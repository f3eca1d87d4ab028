"""Rewrites the script in argv[1] to hold the modules that it imports from the folders in argv[2:]."""

from __future__ import annotations

import ast
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path

IMPORTER = """\
class _Bundled:
    def find_spec(self, name, path=None, target=None):
        if name in _MODULES:
            from importlib.machinery import ModuleSpec
            return ModuleSpec(name, self, is_package=_MODULES[name][0])
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        module.__file__ = module.__name__ + ".py"
        exec(compile(_MODULES[module.__name__][1], module.__file__, "exec"), vars(module))
__import__("sys").meta_path.insert(0, _Bundled())

"""
HOME, *OTHER_FOLDERS = map(Path, sys.argv[2:])


def locate(name: str) -> Path | None:
    """A module's file, or the folder of a package that has none."""
    top = name.partition(".")[0]
    if top in sys.builtin_module_names:
        return None
    is_standard = top in getattr(sys, "stdlib_module_names", ())
    places = [base.joinpath(*name.split(".")) for base in [HOME] + ([] if is_standard else OTHER_FOLDERS)]
    files = [file for place in places for file in (place / "__init__.py", place.with_name(place.name + ".py"))]
    folders = [place for place in places if place.is_dir() and not is_standard]
    return next((file for file in files if file.is_file()), folders[0] if folders else None)


def imports(tree: ast.AST, package: str) -> Iterator[str]:
    """The names that may be modules which `tree` imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            base = ".".join(filter(None, [above, node.module]))
            place = locate(base) if base else None
            names = [alias.name for alias in node.names]
            if names == ["*"] and place and place.name == "__init__.py":
                names = [file.stem for file in place.parent.glob("*.py") if file.stem.encode() in place.read_bytes()]
            yield from (f"{base}.{name}" for name in names if base)
        elif isinstance(node, ast.Call) and "import" in getattr(node.func, "attr", getattr(node.func, "id", "")):
            yield from (str(word.value) for word in node.args[:1] if isinstance(word, ast.Constant))


def trimmed(text: str) -> str:
    """A module without its docstrings, and without what runs only when it is the script."""
    tree, lines = ast.parse(text), text.split("\n")
    needless: list[ast.stmt] = [
        node for node in tree.body
        if isinstance(node, ast.If) and not node.orelse
        and ast.dump(node.test) == ast.dump(ast.parse("__name__ == '__main__'", mode="eval").body)
    ]
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)) and len(node.body) > 1:
            words = (ast.get_docstring(node) or "").lower()
            is_alone = node.body[1].lineno != node.body[0].end_lineno
            if words and is_alone and "copyright" not in words and "licen" not in words:
                needless.append(node.body[0])
    dropped = {number for node in needless for number in range(node.lineno, (node.end_lineno or 0) + 1)}
    return "\n".join(line for number, line in enumerate(lines, 1) if number not in dropped).strip("\n") + "\n"


def literal(text: str) -> str:
    for quotes in ("'''", '"""'):
        if quotes not in text:
            return f"r{quotes}\n{text}{quotes}"
    return repr(text)


def main() -> None:
    script = Path(sys.argv[1])
    text = script.read_bytes().decode()
    tree = ast.parse(text)
    modules: dict[str, tuple[bool, str]] = {}
    waiting = list(imports(tree, ""))
    while waiting:
        name = waiting.pop()
        if name in modules or not all(part.isidentifier() for part in name.split(".")):
            continue
        parent = name.rpartition(".")[0]
        waiting.append(parent)
        place = locate(name)
        if place and place.is_file():
            with tokenize.open(place) as file:
                source = trimmed(file.read())
            is_package = place.name == "__init__.py"
            modules[name] = (is_package, source)
            waiting.extend(imports(ast.parse(source), name if is_package else parent))
    for name in list(modules):
        while name := name.rpartition(".")[0]:
            modules.setdefault(name, (True, ""))
    if modules:
        entries = "".join(f"{name!r}: ({flag}, {literal(code)}),\n" for name, (flag, code) in sorted(modules.items()))
        # A `#!` line and the imports from `__future__` must stay first.
        ends = [node.end_lineno or 0 for node in tree.body if getattr(node, "module", "") == "__future__"]
        lines = text.split("\n")
        lines.insert(max([int(text.startswith("#!")), *ends]), f"_MODULES = {{\n{entries}}}\n{IMPORTER}")
        script.write_bytes("\n".join(lines).encode())


main()
