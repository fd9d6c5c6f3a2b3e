"""Domains as the `inputs`, `methods` and `valid` of a model.py."""

from collections.abc import Mapping, Sequence
from typing import Any

from authoring.generation.inference.domain import NO_DEFAULT, Domain
from authoring.generation.inference.literals import HELPERS, IMPORTS, literal, support_for
from authoring.source.formatting import formatted

MODEL_NAMES = {"inputs", "methods", "valid", "accept", "reference", "broken", "attempt", "given"}
MODEL_NAMES |= {"RECORDED", "REFUSED", "VALID_CALL", "draw_arguments", "valid_start", *HELPERS, *IMPORTS}
MOST_CALLS = 12


def function_inputs(
    domain: Domain,
    *,
    fewest: int | None = None,
    recorded: Sequence[Sequence[Any]] = (),
    refused: Sequence[Sequence[Any]] = (),
    asks_reference: bool = False,
    misuse: Sequence[str] = (),
) -> str:
    """`fewest` is the length of a call that leaves its defaults out.

    `recorded` calls are drawn as they are, and so are `refused` ones, which raise as the contract says they do.
    With `asks_reference`, an input on which the reference raises is not valid.
    Nor is one whose `result` meets a condition in `misuse`.
    """
    definitions, strategy = _drawing(domain, "draw_arguments")
    if fewest is not None:
        strategy = f"{strategy}.flatmap(lambda args: st.sampled_from([args, args[:{fewest}]]))"
    strategy += ".filter(lambda args: valid(*args))"
    variables = ", ".join("*" * each.is_variadic + each.variable for each in domain.parameters)
    body = []
    if refused:
        padding = [each.default for each in domain.parameters]
        padded = [(*call, *padding[len(call) :]) if fewest is not None else tuple(call) for call in refused]
        definitions.append(f"# The contract says that these raise.\nREFUSED = {literal(padded)}")
        body.append(f"if ({variables},) in REFUSED: return True")
    if recorded:
        definitions.append(f"RECORDED = {literal([tuple(call) for call in recorded])}")
    if lists := ["RECORDED"] * bool(recorded) + ["REFUSED"] * bool(refused):
        strategy += f" | st.sampled_from({' + '.join(lists)})"
    condition = " and ".join(domain.conditions) or "True"
    if asks_reference or misuse:
        passed = ", ".join(
            f"{each.name}=" * each.is_keyword + "*" * each.is_variadic + f"copy.deepcopy({each.variable})"
            for each in domain.parameters
        )
        body += [f"if not ({condition}): return False", "# The contract doesn't say when this raises."]
        body += ["try:", f"    result = reference({passed})", "    if hasattr(result, '__next__'): list(result)"]
        body += ["except Exception: return False"]
        body += ["# Nor does it mention this result.", f"if {' or '.join(misuse)}: return False"] * bool(misuse)
        body.append("return True")
    else:
        body.append(f"return bool({condition})" if "re.fullmatch" in condition else f"return {condition}")
    valid = _function("valid", _signature(domain, fewest), body)
    return _with_support([*definitions, valid, f"inputs = {strategy}"])


def class_inputs(constructor: Domain, methods: Mapping[str, Domain], most_calls: int = MOST_CALLS) -> str:
    definitions, strategy = _drawing(constructor, "draw_arguments")
    strategies, tests = [], []
    for name, domain in methods.items():
        own, drawn = _drawing(domain, f"draw_arguments_of_{name.strip('_')}")
        definitions += own
        strategies.append(f"{name!r}: {drawn}")
        tests.append(f"{name!r}: lambda {_signature(domain)}: {' and '.join(domain.conditions) or True}")
    start = _function(
        "valid_start", _signature(constructor), [f"return {' and '.join(constructor.conditions) or True}"]
    )
    each_call = "all(VALID_CALL[name](*args) for name, *args in calls)"
    valid = f"return bool(valid_start(*arguments)) and len(calls) <= {most_calls} and {each_call}"
    return _with_support(
        [
            *definitions,
            start,
            f"VALID_CALL = {{{', '.join(tests)}}}",
            _function("valid", "arguments, calls", [valid]),
            f"inputs = {strategy}" + ".filter(lambda args: valid_start(*args))" * bool(constructor.parameters),
            f"methods = {{{', '.join(strategies)}}}",
        ]
    )


def _signature(domain: Domain, fewest: int | None = None) -> str:
    parts = []
    for index, each in enumerate(domain.parameters):
        is_optional = fewest is not None and index >= fewest and each.default is not NO_DEFAULT
        parts.append("*" * each.is_variadic + each.variable + (f"={literal(each.default)}" if is_optional else ""))
    return ", ".join(parts)


def _function(name: str, signature: str, body: Sequence[str]) -> str:
    return f"def {name}({signature}):" + "".join(f"\n    {line}" for line in body)


def _drawing(domain: Domain, name: str) -> tuple[list[str], str]:
    """The definitions that a strategy for one tuple of arguments needs, and the strategy."""
    if not domain.steps and not any(each.is_variadic for each in domain.parameters):
        return [], f"st.tuples({', '.join(domain.strategies.values())})"
    result = "".join("*" * each.is_variadic + f"{each.variable}, " for each in domain.parameters)
    draws = [f"{variable} = draw({strategy})" for variable, strategy in domain.strategies.items()]
    return ["@st.composite\n" + _function(name, "draw", [*draws, *domain.steps, f"return ({result})"])], f"{name}()"


def _with_support(statements: Sequence[str]) -> str:
    code = "\n\n".join(statements)
    imports, helpers = support_for(code)
    return formatted("\n".join([*imports, "", *helpers, code]) + "\n")
