"""Prompts, which are the files of templates/prompts/."""

import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from authoring.resources import TEMPLATES


def fenced(text: str, language: str = "") -> str:
    """Its fence is longer than any in the text, so quoted source can't end the quotation."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([fence + language, text.strip("\n"), fence])


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(TEMPLATES / "prompts")
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["fenced"] = fenced
    return environment


def prompt(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.md.jinja").render(values).strip()
