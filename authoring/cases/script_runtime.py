"""The code by which a script calls its stage and compares results, cut from the modules that the harness runs."""

import ast
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from authoring.resources import PACKAGE
from authoring.source.scopes import bound_name, uses
from authoring.source.stripping import stripped
from authoring.source.text import Import, Source, parse
from authoring.values.convention import Convention

# Each comes after those that it imports.
_MODULES = (
    "runtime.py",
    *(f"values/{name}.py" for name in ("state", "accepting", "instances", "tables", "wire", "equality", "calls")),
)


class _Part(NamedTuple):
    text: str
    node: ast.stmt

    @property
    def name(self) -> str | None:
        target = self.node.targets[0] if isinstance(self.node, ast.Assign) else self.node
        return bound_name(target)


@cache
def _parts(path: str) -> list[_Part]:
    source = Source(stripped((PACKAGE / path).read_text(encoding="utf-8")))
    return [_Part(source.segment(node), node) for node in source.tree.body]


@cache
def global_names(code: str) -> frozenset[str]:
    return frozenset(use.name for node in parse(code).body for use in uses(node) if use.is_global)


def _needed(entries: Iterable[str], paths: Iterable[str]) -> tuple[list[_Part], set[str]]:
    """The definitions that the entries lead to, in their modules' order, and every name in them."""
    parts = {part.name: part for path in paths for part in _parts(path) if part.name}
    names, pending = set[str](), list(entries)
    while pending:
        if (name := pending.pop()) not in names:
            names.add(name)
            pending += global_names(parts[name].text) if name in parts else ()
    return [part for name, part in parts.items() if name in names], names


def _imports(names: set[str], paths: Iterable[str]) -> list[str]:
    modules, members = set[str](), dict[str, set[str]]()
    for node in (part.node for path in paths for part in _parts(path) if isinstance(part.node, Import)):
        wanted = {alias.name for alias in node.names} & names
        if isinstance(node, ast.Import):
            modules |= wanted
        elif wanted and node.module and not node.module.startswith("authoring"):
            members.setdefault(node.module, set()).update(wanted)
    if "SimpleNamespace" in names:
        members.setdefault("types", set()).add("SimpleNamespace")
    return [
        f"import {', '.join(sorted({'sys', *modules}))}",
        *(f"from {module} import {', '.join(sorted(members[module]))}" for module in sorted(members)),
    ]


def _tidied(code: str) -> str:
    """Close the gaps that annotations left in signatures. black would take a second over all of this."""

    def closed(signature: re.Match[str]) -> str:
        return f"{signature[1]}({' '.join(signature[2].split()).replace(' = ', '=')}):"

    return re.sub(r"(?s)\b(def \w+)\((.*?)\) ?:", closed, code)


def _rules(convention: Convention) -> str:
    is_python = convention.values == "python"
    settings = {
        **{key: repr(getattr(convention, key)) for key in ("observe", "positional", "keywords", "method_keywords")},
        "encode": "to_wire" if is_python else "to_plain_json",
        "decode": "from_wire" if is_python else "from_plain_json",
        "equal": f"lambda a, b: {'wire' if is_python else 'json'}_equal(a, b, **{convention.comparison!r})",
    }
    if convention.class_name:
        run = "call_methods(function, *values, rules, on_raise)"
    else:
        run = "as_returned(called(function, values, rules), rules)"
    return (
        "rules = SimpleNamespace(\n" + "".join(f"    {key}={value},\n" for key, value in settings.items()) + ")\n\n"
        "def outcome(function, args, namespace, on_raise=None):\n"
        f"    return outcome_of(lambda values: {run}, args, namespace, rules, on_raise)\n"
    )


@cache
def runtime_code(convention: Convention, entries: frozenset[str] = frozenset()) -> str:
    """Code that stands alone, with its imports. It defines the `entries`, and the convention as `rules` and `outcome`.

    `outcome(function, args, namespace)` and `rules.equal(actual, expected)` are as a `Convention` has them.
    """
    rules = _rules(convention)
    return f"{_definitions((entries | global_names(rules)) - {'outcome'}, _MODULES)}\n\n{rules}"


@cache
def plain_runtime(entries: frozenset[str]) -> str:
    """The shorter code that serves plain JSON values."""
    return _definitions(entries, _MODULES[:2]) + "\n"


@cache
def package_runtime() -> str:
    """It defines `Package`, which imports modules from their texts."""
    return _definitions(["Package"], ["sandbox/guest/packages.py"])


def _definitions(entries: Iterable[str], paths: Sequence[str]) -> str:
    parts, names = _needed(entries, paths)
    return "\n\n".join(["\n".join(_imports(names, paths)), *(_tidied(part.text) for part in parts)])
