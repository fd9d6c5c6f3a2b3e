"""How the reference takes its arguments, as far as model.py's text shows."""

import ast

from authoring.source.definitions import (
    constructor_parameters,
    definition,
    function_behind,
    methods,
)
from authoring.source.module import Module
from authoring.source.text import last_name
from authoring.values.calls import OTHER_KEYWORDS


class Parameters:
    """The parameters of the reference function, or those of the reference class and its methods."""

    def __init__(self, module: Module, reference_class: ast.ClassDef | None) -> None:
        self._module = module
        self._methods = methods(module, reference_class) if reference_class else {}
        if reference_class:
            self._listed = self._certain = constructor_parameters(module, reference_class)
            return
        own = function_behind(module, "reference")
        # Where a call makes the reference, `valid` has the same parameters.
        function = own or function_behind(module, "valid")
        self._listed = function.args if function else None
        is_rebound = sum("reference" in each.binds for each in module.statements) > 1
        is_wrapped = is_rebound or getattr(own, "decorator_list", None)
        self._certain = own.args if own and not is_wrapped else None

    def __str__(self) -> str:
        return ast.unparse(self._listed) if self._listed else "*args"

    def take(self, count: int) -> bool:
        """Whether that many arguments, one for each parameter in order, may make a call."""
        if (listed := self._certain) is None:
            return True
        positional = len(listed.posonlyargs) + len(listed.args)
        required = [positional + at for at, default in enumerate(listed.kw_defaults, 1) if default is None]
        least = max(required, default=positional - len(listed.defaults))
        most = positional + len(listed.kwonlyargs) + bool(listed.kwarg)
        return least <= count and (count <= most or listed.vararg is not None)

    def by_name(self, longest_example: int) -> tuple[int, tuple[str, ...]]:
        """How many arguments go by position, and the names of those after them, if any input can have more."""
        listed = self._listed
        if not listed or listed.vararg:
            return 0, ()
        positional, names = len(listed.posonlyargs) + len(listed.args), [each.arg for each in listed.kwonlyargs]
        drawn, valid = self._drawn_count(), function_behind(self._module, "valid")
        longest = max(drawn or 0, longest_example, len(valid.args.args) if valid and not self._methods else 0)
        if listed.kwarg and longest > positional + len(names):
            names.append(OTHER_KEYWORDS)
        return (positional, tuple(names)) if names and (drawn is None or longest > positional) else (0, ())

    def by_name_in_methods(self) -> tuple[tuple[str, int, tuple[str, ...]], ...]:
        """The same for each method that has keyword-only parameters, after its name."""
        return tuple(
            (name, len(listed.posonlyargs) + len(listed.args), tuple(each.arg for each in listed.kwonlyargs))
            for name, listed in sorted(self._methods.items())
            if listed.kwonlyargs and not listed.vararg and name != "__init__"
        )

    def _drawn_count(self) -> int | None:
        """The length of each draw, if `inputs` is simply `st.tuples(...)`."""
        node = definition(self._module, "inputs")
        while isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "filter":
            node = node.func.value
        if not isinstance(node, ast.Call) or last_name(node) != "tuples":
            return None
        return None if any(isinstance(each, ast.Starred) for each in node.args) else len(node.args)
