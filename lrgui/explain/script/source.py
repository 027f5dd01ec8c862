"""lrgui's own source as a script holds it: some definitions and all that they use, without type hints."""

import ast
import inspect
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pprint import pformat
from typing import NamedTuple

_ARRAY_TYPES = re.compile(r"\b(Floats|Rows|Labels|Flags)\b")
_END_OF_HEAD = re.compile(r"\)( -> [^:]*)?:")


class Training(NamedTuple):
    """The part of a script that trains."""

    imports: set[str]
    definitions: list[str]
    lines: list[str]  # from X, y and counts to the weights `w` and `loss`


class Source:
    """Collects definitions, each after those that it needs."""

    def __init__(self, *provided: str) -> None:
        """`provided` names what the script defines in a plainer way of its own."""
        self.imports: set[str] = set()
        self._known = set(provided)

    def of(self, *things: Callable[..., object]) -> list[str]:
        """The text of these functions or classes and of what they use, but for what was given before."""
        return [text for thing in things for text in self._texts(thing.__module__, thing.__name__)]

    def _texts(self, module: str, name: str) -> list[str]:
        if name in self._known or name not in _statements(module):
            return []
        node, text = _statements(module)[name]
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("lrgui"):
            return self._texts(node.module, name)
        if isinstance(node, ast.Import | ast.ImportFrom):
            self.imports.add(
                f"from {node.module} import {name}" if isinstance(node, ast.ImportFrom) else text
            )
            return []
        self._known.update(_names_bound(node))
        return [*(part for used in _names_used(text) for part in self._texts(module, used)), text]


def assignment(name: str, values: list[object]) -> str:
    return f"{name} = " + pformat(values, width=100, compact=True).replace("\n", "\n" + " " * (len(name) + 3))


@cache
def _statements(module: str) -> dict[str, tuple[ast.stmt, str]]:
    """For each name at the top of a module, the statement that sets it and that statement's text."""
    source = inspect.getsource(import_module(module))
    statements = [(node, _without_hints(node, source.splitlines())) for node in ast.parse(source).body]
    return {name: (node, text) for node, text in statements for name in _names_bound(node)}


def _names_bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name for alias in aliases]
        case ast.Assign(targets=[target]):
            return [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
    return []


def _names_used(text: str) -> list[str]:
    """Those that a definition reads, and does not set itself."""
    nodes = list(ast.walk(ast.parse(text)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return [name.id for name in names if name.id not in own]


def _without_hints(definition: ast.stmt, lines: list[str]) -> str:
    """Its lines are edited rather than written anew from the tree, which would lose the comments."""
    for function in (node for node in ast.walk(definition) if isinstance(node, ast.FunctionDef)):
        for node in ast.walk(function):
            if isinstance(node, ast.arg):
                node.annotation = None
            elif isinstance(node, ast.AnnAssign):
                lines[node.lineno - 1] = re.sub(r": .*? = ", " = ", lines[node.lineno - 1], count=1)
        first = function.lineno - 1
        last = next(index for index in range(first, len(lines)) if _END_OF_HEAD.search(lines[index]))
        head = f"{' ' * function.col_offset}def {function.name}({ast.unparse(function.args)}):"
        padding = ["\0"] * (last - first)  # so that the later lines keep their places
        lines[first : last + 1] = [head, *padding]
    start = min(node.lineno for node in [definition, *getattr(definition, "decorator_list", ())])
    text = "\n".join(line for line in lines[start - 1 : definition.end_lineno] if line != "\0")
    return _ARRAY_TYPES.sub("np.ndarray", text)  # a NamedTuple's fields need their types
