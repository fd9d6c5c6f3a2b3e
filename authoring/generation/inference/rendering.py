"""Domains as the `inputs`, `methods` and `valid` of a model.py."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from authoring.generation.inference.domain import NO_DEFAULT, Domain
from authoring.generation.inference.literals import HELPERS, IMPORTS, lacks_equality, literal, support_for
from authoring.source.formatting import formatted
from authoring.source.text import Source, last_name, parse

MODEL_NAMES = {"inputs", "methods", "valid", "accept", "reference", "broken", "attempt", "recorded", "precondition"}
MODEL_NAMES |= {"REFUSED", "VALID_CALL", "draw_arguments", "valid_start", *HELPERS, *IMPORTS}
MODEL_NAMES |= {"must_preserve", "PRESERVED_CALL", "preserved_start"}
MOST_CALLS = 12
_MOST_PRESERVED_CALLS, _LONGEST_REPEATED = 60, 100
_AS_A_LIST = "{0} = list({0}) if type({0}) is tuple or hasattr({0}, '__next__') else {0}"
_PRESERVED_COMMENT = "# Where the broken code is right on one of these further inputs, a repair must be too.\n"


def function_inputs(
    domain: Domain,
    *,
    fewest: int | None = None,
    recorded: Sequence[Sequence[Any]] = (),
    outside: Sequence[Sequence[Any]] = (),
    refused: Sequence[Sequence[Any]] = (),
    precondition: str = "",
    asks_reference: bool = False,
    misuse: Sequence[str] = (),
    preserved: Domain | None = None,
    is_tidy: bool = True,
) -> str:
    """`fewest` is the length of a call that leaves its defaults out.

    `recorded` calls are checks, and are drawn as they are. Those `outside` the domain are only checks.
    `refused` ones are valid, though they raise as the contract says they do.
    An input is not valid if `precondition` raises or gives False, or with `asks_reference` if the reference raises.
    Nor is one whose `result` meets a condition in `misuse`. `preserved` gives `must_preserve`.
    """
    definitions, strategy = _drawing(domain, "draw_arguments")
    if fewest is not None:
        strategy = f"{strategy}.flatmap(lambda args: st.sampled_from([args, args[:{fewest}]]))"
    if recorded:
        strategy = f"({strategy} | st.sampled_from(recorded{f'[:{len(recorded)}]' if outside else ''}))"
    body = []
    if refused:
        padding = [each.default for each in domain.parameters]
        listed = literal([(*call, *padding[len(call) :]) if fewest is not None else tuple(call) for call in refused])
        definitions.append(f"# The contract says that these raise.\nREFUSED = {listed}")
        call = "(" + "".join(f"{each.star}{each.variable}, " for each in domain.parameters) + ")"
        body.append(f"if state_of({call}) in state_of(REFUSED)" if lacks_equality(listed) else f"if {call} in REFUSED")
        body[-1] += ": return True"
    judged = partial(_judging, precondition=precondition, asks_reference=asks_reference, misuse=misuse)
    statements = [
        *filter(None, [precondition]),
        *definitions,
        _function("valid", _signature(domain, fewest), [*body, *judged(domain)]),
        f"inputs = {strategy}.filter(lambda args: valid(*args))",
    ]
    if preserved:
        listing = [_AS_A_LIST.format(each) for each in preserved.iterables]
        statements.append(_function("must_preserve", _signature(preserved, 0), [*listing, *judged(preserved)]))
        statements[-1] = _PRESERVED_COMMENT + statements[-1]
    return _with_support(statements, [*recorded, *outside], is_tidy)


def _judging(domain: Domain, precondition: str, asks_reference: bool, misuse: Sequence[str]) -> list[str]:
    """The lines that say whether some arguments are in a domain."""
    condition = " and ".join(domain.conditions) or "True"
    passed = ", ".join(f"{each.passed_as}copy.deepcopy({each.variable})" for each in domain.parameters)
    asked = [f"if precondition({passed}) is False: return False"] if precondition else []
    if asks_reference or misuse:
        asked += ["# The contract doesn't say when this raises.", f"result = reference({passed})"]
        asked += ["if hasattr(result, '__next__'): list(result)"]
    if not asked:
        return [f"return bool({condition})" if "re.fullmatch" in condition else f"return {condition}"]
    body = [f"if not ({condition}): return False", "try:", *(f"    {line}" for line in asked)]
    body += ["except Exception: return False"]
    if misuse:
        body += ["# Nor does it mention this result.", f"if {' or '.join(misuse)}: return False"]
    return [*body, "return True"]


def class_inputs(
    constructor: Domain | None,
    methods: Mapping[str, Domain],
    most_calls: int = MOST_CALLS,
    recorded: Sequence[Sequence[Any]] = (),
    *,
    preserved: tuple[Domain | None, Mapping[str, Domain]] | None = None,
    is_tidy: bool = True,
) -> str:
    """Without a `constructor`, the methods are called on the class. `preserved` has both again, for `must_preserve`."""
    definitions, strategy = _drawing(constructor, "draw_arguments") if constructor else ([], "st.none()")
    strategies = []
    for name, domain in methods.items():
        own, drawn = _drawing(domain, f"draw_arguments_of_{name.lstrip('.=')}")
        definitions += own
        strategies.append(f"{name!r}: {_also_without_defaults(drawn, domain)}")
    if constructor and constructor.parameters:
        strategy = _also_without_defaults(strategy, constructor)
        strategy += ".filter(lambda args: valid_start(*args))"
    statements = [
        *definitions,
        *_judging_sessions("valid", "valid", constructor, methods, most_calls),
        f"inputs = {strategy}",
        f"methods = {{{', '.join(strategies)}}}",
    ]
    if preserved:
        statements += _judging_sessions("must_preserve", "preserved", *preserved, _MOST_PRESERVED_CALLS)
        statements[-1] = _PRESERVED_COMMENT + statements[-1]
    return _with_support(statements, recorded, is_tidy)


def _judging_sessions(
    name: str, stem: str, constructor: Domain | None, methods: Mapping[str, Domain], most_calls: int
) -> Iterator[str]:
    """The function `name`, after the helpers that are named for `stem`."""
    start, table = f"{stem}_start", f"{stem.upper()}_CALL"
    if constructor:
        yield _function(start, _signature(constructor, 0), [f"return {' and '.join(constructor.conditions) or True}"])
    tests = (
        f"{key!r}: lambda {_signature(each, 0)}: {' and '.join(each.conditions) or True}"
        for key, each in methods.items()
    )
    yield f"{table} = {{{', '.join(tests)}}}"
    is_started = f"bool({start}(*arguments))" if constructor else "arguments is None"
    are_served = f"len(calls) <= {most_calls} and all({table}[name](*args) for name, *args in calls)"
    yield _function(name, "arguments, calls", [f"return {is_started} and {are_served}"])


def _also_without_defaults(strategy: str, domain: Domain) -> str:
    count = max((at + 1 for at, each in enumerate(domain.parameters) if each.default is NO_DEFAULT), default=0)
    if count == len(domain.parameters):
        return strategy
    return f"{strategy}.flatmap(lambda args: st.sampled_from([args, args[:{count}]]))"


def _signature(domain: Domain, fewest: int | None = None) -> str:
    parts, required = (
        [],
        [at for at, each in enumerate(domain.parameters) if each.default is NO_DEFAULT and not each.star],
    )
    fewest = None if fewest is None else max(fewest, max(required, default=0))
    for index, each in enumerate(domain.parameters):
        is_optional = fewest is not None and index >= fewest and each.default is not NO_DEFAULT
        parts.append(each.star + each.variable + (f"={literal(each.default)}" if is_optional else ""))
    return ", ".join(parts)


def _function(name: str, signature: str, body: Sequence[str]) -> str:
    return f"def {name}({signature}):" + "".join(f"\n    {line}" for line in body)


def _drawing(domain: Domain, name: str) -> tuple[list[str], str]:
    """The definitions that a strategy for one tuple of arguments needs, and the strategy."""
    if not domain.steps and not any(each.is_variadic for each in domain.parameters):
        return [], f"st.tuples({', '.join(domain.strategies.values())})"
    result = "".join(f"{each.star}{each.variable}, " for each in domain.parameters)
    draws = [f"{variable} = draw({strategy})" for variable, strategy in domain.strategies.items()]
    return ["@st.composite\n" + _function(name, "draw", [*draws, *domain.steps, f"return ({result})"])], f"{name}()"


def _with_support(statements: Sequence[str], recorded: Sequence[Sequence[Any]], is_tidy: bool) -> str:
    """The imports come first, and then a blank line."""
    code, table = _with_constants("\n\n".join(statements)), ""
    if recorded:  # black would take seconds over these, and give each value a line
        rows = "".join(f"    {literal(tuple(call))},\n" for call in recorded)
        table = (
            f"# Checks: calls that the source's tests make, or that reach more of its code.\nrecorded = [\n{rows}]\n"
        )
    imports, helpers = support_for(table + code)
    tidied = formatted if is_tidy else str
    parts = [tidied("\n".join(helpers)) if helpers else "", table, tidied(code + "\n")]
    return "\n".join(imports) + "\n\n" + "\n\n".join(filter(None, parts))


def _with_constants(code: str) -> str:
    """A long list that is both drawn from and looked in gets a name, so that `valid` doesn't build it on each call."""
    calls = (each for each in ast.walk(parse(code)) if isinstance(each, ast.Call) and last_name(each) == "sampled_from")
    source, constants = Source(code), list[str]()
    lists = {source.segment(each.args[0]) for each in calls if isinstance(each.args[0], ast.List)}
    for listed in sorted(lists, key=lambda each: (-len(each), each)):
        if len(listed) > _LONGEST_REPEATED and code.count(listed) > 1:
            name = f"CHOICES_{len(constants) + 1}"
            constants.append(f"{name} = {listed}\n")
            if f"state_of({listed})" in code:
                constants[-1] += f"{name}_STATES = state_of({name})\n"
            code = code.replace(f"state_of({listed})", f"{name}_STATES").replace(listed, name)
    return "".join(constants) + code
