"""Read a reply from left to right, for the code outside its reasoning.

Models open, close and label fences as they please, so fences are not paired. Code starts where a line looks like
Python and goes on while its statements parse. Since strings are read as strings, a fence or a tag in one is harmless.
"""

import ast
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from authoring.scoring.replies.patching import Hunk, diff_at
from authoring.scoring.statements import binds, statements_of

_REASONING = r"(?i:(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reason|reflection|scratchpad|analysis))"
_OPENS_REASONING = rf"""<{_REASONING}> | \[THINK\] | ◁think▷ | <\|(?:begin_of_thought|START_THINKING)\|>
    | <\|channel\|?>(?:analysis|thought) | <details\ type=.reasoning"""
_CLOSES_REASONING = rf"""</{_REASONING}> | \[/THINK\] | ◁/think▷ | <\|(?:end_of_thought|END_THINKING)\|>
    | <\|channel\|>final | <channel\|> | assistantfinal | ^\.\.\.done\ thinking\."""
_ENDS_TURN = r"""<[|｜](?:endoftext|end_of_text|im_end|eot_id|eot|EOT|return|end▁of▁sentence|END_OF_TURN_TOKEN)[|｜]>
    | </s> | <eos> | <end_of_turn> | <turn\|>"""
# A base model may answer, and then make up the next task or turn.
_NEXT_TASK = r"""\ must\ meet\ this\ contract:$ | ^(?:User|Human):\  | ^\#+\ Instruction:?$ | <\|im_start\|>user"""
_MARKUP = r"""(?:`{3,}|~{3,})(?i:python3?|py3?)? | </\w+> | <(?:answer|code|solution|pre|pad)(?:\ \w+=.[^<>\n]{0,80})?>
    | <[|｜][^<>\n]{1,40}> | \[/[A-Z]+\]"""
_STATEMENT = r"""(?:async\ +)?def\ +\w+\ *[(\[] | class\ +\w+\ *[:(\[] | @\w | import\ +\w | from\ +[\w.]+\ +import\b
    | (?:if|for|while|try|with)\b[^\n]{0,200}[:(] | \(?\w[\w.]{0,80}(?:[(\[]|(?:[,:][^=\n]{1,80})?\ *[-+*|]?=)"""

_NEXT = re.compile(
    rf"""(?P<opens>{_OPENS_REASONING}) | (?P<closes>{_CLOSES_REASONING}) | (?P<ends>{_ENDS_TURN})
    | (?P<task>{_NEXT_TASK})
    | (?P<diff>^[ \t]*(?:@@|---\ \S|<{{5,9}}\ ?SEARCH) | ```[a-z]*[ ]*\n(?=[-+]|[^`]{{0,20000}}?\n[-+]))
    | (?P<markup>{_MARKUP} | :\ (?=def\ |class\ ))
    | `(?P<mention>[^`\n]{{1,500}})`(?!`)
    | ":\s*(?P<json>"(?:[^"\\\n]|\\.)*+")
    | (?P<code>^[ \t]*+(?={_STATEMENT}))""",
    re.VERBOSE | re.MULTILINE,
)
_END_OF_REASONING = re.compile(_CLOSES_REASONING, re.VERBOSE | re.MULTILINE)
_STARTS_CODE = re.compile(rf"[ \t]*+(?={_STATEMENT})", re.VERBOSE)
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+")
_INDENT = re.compile(r"[ \t]*")
_TOKEN = re.compile(
    rf"""[\w\ .,:=]*+ (?: (?P<triple>\"{{3}}|'{{3}})(?:\\[\s\S]|(?!(?P=triple))[\s\S])*+(?P=triple)?
    | (?P<quote>["'])(?:\\[\s\S]|(?!(?P=quote)).)*+(?P=quote)? | \#.* | \\\n
    | (?P<stop>` | {_OPENS_REASONING} | {_CLOSES_REASONING} | {_ENDS_TURN} | {_MARKUP} | \Z)
    | (?P<open>[(\[{{]) | (?P<close>[)\]}}]) | (?P<newline>\n) | .)""",
    re.VERBOSE,
)
_CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")
_DEFINITION = re.compile(r"(?:@.*\n)*+(?:(?:async +)?def|class) +(\w+)")
_OMISSION = re.compile(r"(?im)^[ \t]++(?:# ?)?(?:\.\.\.|…) *(?:$|#|\(?(?:the )?(?:rest|as |same|unchanged|existing))")


class Block(NamedTuple):
    """Statements that follow one another, with no prose or fence between them."""

    text: str
    statements: list[ast.stmt]


@dataclass
class Answer:
    blocks: list[Block] = field(default_factory=list)
    hunks: list[Hunk] = field(default_factory=list)
    additions: list[Hunk] = field(default_factory=list)
    """Hunks of whole statements with no context, as for a new file. They are among the blocks too."""
    mentions: list[Block] = field(default_factory=list)
    """Functions inside a sentence. They count only if there is nothing else."""
    spoilt: dict[str, tuple[int, str]] = field(default_factory=dict)
    """By name, the place and the code of each function or class whose last version does not parse."""
    has_reasoning: bool = False


def scan(text: str) -> Answer:
    answer, position = Answer(), 0
    while found := _NEXT.search(text, position):
        position = found.end()
        match found.lastgroup:
            case "opens":
                answer.has_reasoning = True
                if not (end := _end_of_reasoning(text, found)):
                    break
                position = _read_code(text, end, answer)
            case "closes":  # the prompt opened it
                answer = Answer(has_reasoning=True)
                position = _read_code(text, position, answer)
            case "ends":
                break
            case "task":
                if answer.blocks or answer.hunks:
                    break
            case "diff":
                hunks, position = diff_at(text, found.start())
                for hunk in hunks:
                    is_new_file = not (hunk.before or hunk.removed or hunk.after)
                    if is_new_file and (statements := statements_of(code := "\n".join(hunk.added) + "\n")):
                        answer.blocks.append(Block(code, statements))
                        answer.additions.append(hunk)
                    else:
                        answer.hunks.append(hunk)
                position = max(position, found.end())
            case "markup":
                position = _read_code(text, position, answer)
            case "mention":
                if found["mention"].startswith("def ") and (statements := statements_of(found["mention"])):
                    answer.mentions.append(Block(found["mention"], statements))
            case "json":
                with suppress(json.JSONDecodeError):
                    if "def " in found["json"]:
                        answer.blocks += scan(json.loads(found["json"], strict=False)).blocks
            case _:
                position = max(_read_code(text, found.start(), answer), position + 1)
    return answer


def _end_of_reasoning(text: str, opening: re.Match[str]) -> int | None:
    # One kind of tag may be nested in another, so a tag's own closing comes first.
    own = "</details>" if opening[0].startswith("<details") else opening[0].replace("<", "</", 1)
    if own != opening[0] and own.endswith(">") and "|" not in own:
        index = text.find(own, opening.end())
        return index + len(own) if index >= 0 else None
    closing = _END_OF_REASONING.search(text, opening.end())
    return closing.end() if closing else None


def _read_code(text: str, position: int, answer: Answer) -> int:
    """Add the block that starts here, if one does, and return its end."""
    if not _STARTS_CODE.match(text, position):
        return position
    codes: list[str] = []
    statements: list[ast.stmt] = []
    while position < len(text):
        code, end = _statement_at(text, position)
        parsed, definition = statements_of(code), _DEFINITION.match(code)
        if parsed and not _is_prose(parsed[0]):
            if not _is_excerpt(code, parsed[0], answer):
                codes.append(code)
                statements += parsed
            for name in binds(*parsed) if answer.spoilt else ():
                answer.spoilt.pop(name, None)
        elif definition:
            # A head alone, perhaps with a comment for its body, is how an explanation points at a definition.
            if not statements_of(code + " pass"):
                answer.spoilt[definition[1]] = position, code
        else:
            # What follows a line of prose may be code, whatever its indentation.
            if not codes and "\n" in code.strip():
                position = text.index("\n", position) if len(code) < 2000 else end
            break
        position = end
    if codes:
        answer.blocks.append(Block("".join(codes), statements))
    return position


def _is_excerpt(code: str, statement: ast.stmt, answer: Answer) -> bool:
    """Whether this is a function that came before, with dots for parts of it."""
    if not isinstance(statement, ast.FunctionDef) or not _OMISSION.search(code):
        return False
    return any(statement.name in binds(*block.statements) for block in answer.blocks[-10:])


def _is_prose(statement: ast.stmt) -> bool:
    """`That is all` and `Note: done` happen to be Python."""
    if isinstance(statement, ast.AnnAssign):
        return statement.value is None
    return isinstance(statement, ast.Expr) and not isinstance(statement.value, ast.Call | ast.Constant | ast.ListComp)


def _statement_at(text: str, start: int) -> tuple[str, int]:
    """The statement that starts here, without its indentation, and where the next may start."""
    first = _end(_INDENT, text, start)
    indent = first - start if start == 0 or text[start - 1] == "\n" else 0
    depth, line, position = 0, first, first
    while token := _TOKEN.match(text, position):
        position = token.end()
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "stop":
            position = token.start("stop")
            break
        if token.lastgroup == "newline":
            position = _end(_BLANK_LINES, text, position)
            following = _end(_INDENT, text, position)
            if depth > 0:
                if following - position <= indent and text.startswith(("def ", "class "), following):
                    break
            elif following - position > indent or text[line] == "@" or _CLAUSE.match(text, following):
                line = following
            else:
                break
    code = re.sub(rf"\n[ \t]{{0,{indent}}}", "\n", text[first:position]) if indent else text[first:position]
    return code.rstrip() + "\n", position


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
