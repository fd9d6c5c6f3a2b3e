"""The program that a candidate's text stands for. It needs only the standard library, as Harbor tasks carry a copy."""

import ast
import re
from contextlib import suppress

from authoring import limits
from authoring.scoring import package_replies
from authoring.scoring.harness import Harness
from authoring.scoring.replies import NoCode, candidate_source, defines
from authoring.scoring.replies.overlaying import with_members
from authoring.scoring.statements import statements_of
from authoring.source.program import Program


def candidate_program(harness: Harness, text: str) -> Program:
    """Raises `NoCode`. A case whose scripts hold a copy lifted out of a package takes a repair of either."""
    if len(text) > limits.SOURCE_BYTES:
        raise NoCode(f"it is larger than the limit of {limits.SOURCE_BYTES // limits.MB} MB")
    text, broken, entry = harness.without_script_checks(text), harness.broken, harness.convention.entry
    if broken.is_package:
        return package_replies.program_of(broken, text)
    if not harness.project:
        return _in_script(harness, candidate_source(text, broken.code, entry))
    project = harness.project[0]
    if package_replies.names_a_file(project, text):
        with suppress(NoCode):
            return package_replies.program_of(project, text)
    try:
        source = candidate_source(text, broken.code, entry)
    except NoCode:
        with suppress(NoCode):
            return package_replies.program_of(project, text)
        raise
    has_own_name = project.entry != entry and defines(text, project.entry) and not defines(text, entry)
    if has_own_name or package_replies.uses_package(project, source):
        return package_replies.program_of(project, text)
    return _in_script(harness, source)


def _in_script(harness: Harness, source: str) -> Program:
    """A class keeps the operators that the checks use, though no code names them."""
    if harness.convention.class_name or harness.project:
        operators = set(re.findall(r"__\w+__", harness.broken.code if harness.project else "".join(harness.args)))
        if operators and (program := statements_of(source)):
            whole = with_members(program, statements_of(harness.broken.code) or [], operators)
            source = source if whole is program else ast.unparse(ast.Module(whole, []))
    return harness.broken.patched(source)
