"""Reads from the source what no import gives: the docstrings of keys, and messages made inside functions."""

import ast
import inspect
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).parents[3]
VARIES = "…"


@cache
def _parsed(path):
    return ast.parse(path.read_text())


def modules(*folders):
    """Each file's path from the root, and its syntax tree."""
    paths = sorted(path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    return [(path.relative_to(ROOT).as_posix(), _parsed(path)) for path in paths]


def attribute_docstring(owner, name):
    """The string under the attribute, in the class or in the nearest base that has one."""
    for kind in owner.__mro__:
        if name not in inspect.get_annotations(kind):
            continue
        classes = [
            node for node in _parsed(Path(inspect.getfile(kind))).body if isinstance(node, ast.ClassDef)
        ]
        body = next((node.body for node in classes if node.name == kind.__name__), [])
        for above, below in pairwise(body):
            if isinstance(above, ast.AnnAssign) and above.target.id == name and isinstance(below, ast.Expr):
                return below.value.value
    raise LookupError(f"{owner.__name__}.{name} needs a docstring under it, for the manual")


class Call:
    """A call in the source, whose arguments can be read as the texts that they may hold."""

    def __init__(self, path, node, scopes):
        self.path, self.arguments, self._line, self._scopes = path, node.args, node.lineno, scopes
        self.function = ast.unparse(node.func).split(".")[-1]

    def texts(self, position):
        return self._texts(self.arguments[position]) if position < len(self.arguments) else []

    def _texts(self, node):
        match node:
            case ast.Constant(value):
                return [str(value)]
            case ast.IfExp(_, one, other):
                return self._texts(one) + self._texts(other)
            case ast.JoinedStr(parts):
                return [re.sub(f"{VARIES}( ?{VARIES})+", VARIES, "".join(map(self._part, parts)))]
            case ast.Name(name):
                return self._texts(self._assigned(name))
        return []

    def _part(self, node):
        texts = self._texts(node.value if isinstance(node, ast.FormattedValue) else node)
        return texts[0] if len(texts) == 1 else VARIES

    def _assigned(self, name):
        """The last value given to the name above the call, in its function or else in its module."""
        for statements in self._scopes:
            found = [
                node
                for node in statements
                if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name
                if node.end_lineno < self._line
            ]
            if found:
                return max(found, key=lambda node: node.lineno).value
        return None


def calls(functions, *folders):
    for path, tree in modules(*folders):
        nodes = list(ast.walk(tree))
        for node in sorted(
            (node for node in nodes if isinstance(node, ast.Call)), key=lambda node: node.lineno
        ):
            if getattr(node.func, "attr", getattr(node.func, "id", None)) in functions:
                around = [
                    list(ast.walk(each))
                    for each in nodes
                    if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)
                    if each.lineno <= node.lineno <= each.end_lineno
                ]
                yield Call(path, node, [*around, tree.body])
