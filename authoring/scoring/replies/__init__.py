"""The program that a model's reply gives as its final answer. tests/scoring/test_replies.py has a table of examples.

This package needs only the standard library, because Harbor tasks carry a copy.
"""

import ast
import sys
from contextlib import suppress

from authoring.scoring.replies.overlaying import completed, filled_names, laid_over, with_methods_in_classes
from authoring.scoring.replies.patching import patched
from authoring.scoring.replies.scanning import Block, scan
from authoring.scoring.statements import BUILTINS, binds, reads, statements_of
from authoring.source.text import Definition, Import

_MOST_BLOCKS = 200


class NoCode(Exception):
    """A reply holds no program. The text says why."""


def candidate_source(text: str, broken: str = "", entry: str = "solve") -> str:
    """A complete program stays as it is. Anything less is laid over `broken`, the code that was to be repaired."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        whole = Block(text, statements_of(text) or [])
        if entry in binds(*whole.statements):
            return _assembled([whole], statements_of(broken) or [], entry)
        return _from_reply(text, broken, entry)
    except (RecursionError, ValueError):
        return text  # too deep or too odd to take apart and write out again, so loading it decides


def defines(text: str, name: str) -> bool:
    """Whether a program, or the code in a reply, defines a name."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    with suppress(RecursionError, ValueError):
        whole = statements_of(text)
        return any(name in _defined(block) for block in ([Block(text, whole)] if whole else scan(text).blocks))
    return False


def _from_reply(text: str, broken: str, entry: str) -> str:
    answer, old = scan(text), statements_of(broken) or []
    members = [member for each in old if isinstance(each, ast.ClassDef) for member in each.body]
    names = {entry} | binds(*old, *members)
    for name, (position, code) in answer.spoilt.items():
        if name in names:
            # Loading it gives the syntax error, with its line. An earlier draft must not stand in for it.
            return "\n" * text.count("\n", 0, position) + code
    blocks = answer.blocks[-_MOST_BLOCKS:]
    if len(blocks) > 1 or answer.hunks:
        known = {ast.dump(each) for each in (*old, *members)}
        blocks = [block for block in blocks if not _is_quotation(block, known, names)]
    blocks = _without_other_tasks(blocks, old, entry)
    given = set().union(*map(_defined, blocks))
    if answer.hunks and entry not in given:
        if changed := patched(broken, answer.hunks):
            return _assembled(blocks, statements, entry) if (statements := statements_of(changed)) else changed
        if given.isdisjoint(names):
            raise NoCode("its diff does not apply to the broken code")
    for choice in (blocks, answer.blocks[-_MOST_BLOCKS:], answer.mentions[-1:]):
        if any(binds(each) & names or filled_names(each) & names for block in choice for each in block.statements):
            return _assembled(choice, old, entry)
    if answer.blocks and statements_of(text):
        return text  # a program may define the name in a way that only running it shows
    if answer.blocks:
        raise NoCode(f"it does not define `{entry}`")
    raise NoCode("no code was found " + ("outside its reasoning" if answer.has_reasoning else "in it"))


def _defined(block: Block) -> set[str]:
    """A test's `from solution import solve` defines nothing."""
    return binds(*(each for each in block.statements if not isinstance(each, Import)))


def _without_other_tasks(blocks: list[Block], old: list[ast.stmt], entry: str) -> list[Block]:
    """After an answer, a function of the same name that can't take the same arguments answers something else."""
    wanted, has_answer = _arity(old, entry), False
    for index, block in enumerate(blocks):
        if wanted and (arity := _arity(block.statements, entry)):
            fits = arity.start <= wanted.start and wanted.stop <= arity.stop
            if has_answer and not fits:
                return blocks[:index]
            has_answer = has_answer or fits
    return blocks


def _arity(statements: list[ast.stmt], entry: str) -> range:
    """The numbers of arguments that the entry takes. Empty if it is not defined as a function."""
    for each in reversed(statements):
        if isinstance(each, ast.FunctionDef) and each.name == entry:
            named = len(each.args.posonlyargs) + len(each.args.args)
            return range(named - len(each.args.defaults), sys.maxsize if each.args.vararg else named + 1)
    return range(0)


def _is_standard(statement: Import) -> bool:
    modules = [statement.module or ""] if isinstance(statement, ast.ImportFrom) else [a.name for a in statement.names]
    return all(module.partition(".")[0] in sys.stdlib_module_names for module in modules)


def _is_quotation(block: Block, known: set[str], names: set[str]) -> bool:
    """Whether a block only shows some of the broken code again."""
    shown = [each for each in block.statements if binds(each) or filled_names(each) & names]
    return bool(shown) and all(ast.dump(each) in known for each in shown)


def _assembled(blocks: list[Block], below: list[ast.stmt], entry: str) -> str:
    """The last block that defines the entry is the answer. The others, then the broken code, supply what it lacks."""
    last = max((index for index, block in enumerate(blocks) if entry in _defined(block)), default=-1)
    main = blocks[last] if last >= 0 else Block("", [])
    program = main.statements
    if others := [(index, block) for index, block in enumerate(blocks) if index != last]:
        wanted = reads(*below, *(each for block in blocks for each in block.statements)) - BUILTINS
        for index, block in others:
            offered = with_methods_in_classes(_offered(block, wanted, entry), [*below, *program], entry)
            below = laid_over(below, offered)
            if index > last >= 0:
                program = laid_over(program, _afterthoughts(offered, program))
    program = completed(program, below, entry)
    return main.text if program and program == main.statements else ast.unparse(ast.Module(program, []))


def _offered(block: Block, wanted: set[str], entry: str) -> list[ast.stmt]:
    """What a block may add to a program, as against a fragment of an explanation or an example of use."""
    is_usage = entry in reads(*block.statements) and not any(isinstance(each, Definition) for each in block.statements)

    def is_offered(statement: ast.stmt) -> bool:
        if isinstance(statement, Definition):
            return True
        if isinstance(statement, Import):
            return _is_standard(statement)
        is_wanted = not wanted.isdisjoint(binds(statement) | filled_names(statement))
        return is_wanted and not is_usage and entry not in reads(statement)

    return [*filter(is_offered, block.statements)]


def _afterthoughts(later: list[ast.stmt], program: list[ast.stmt]) -> list[ast.stmt]:
    """What changes even a complete program before it: a definition, or the rows of a table that it left empty."""
    empty = binds(
        *(each for each in program if isinstance(each, ast.Assign) and ast.unparse(each.value) in ("[]", "{}"))
    )
    empty -= {name for each in program for name in filled_names(each)}
    return [
        each
        for each in later
        if (isinstance(each, Definition) and each.name not in BUILTINS) or filled_names(each) & empty
    ]
