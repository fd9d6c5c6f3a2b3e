"""How to tell that two programs share code, or two tasks their words, whatever names their authors chose."""

import ast
import builtins
import keyword
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from random import Random

from authoring.source.fingerprint import nameless_fingerprint
from authoring.source.pieces import pieces
from authoring.source.text import Definition, Function, Source
from authoring.values import sha256

FIXED_WORDS = frozenset({*keyword.kwlist, *(name for name in vars(builtins) if not name.startswith("_"))})
EXAMPLE = re.compile(r"(?m)^[ \t]*>>>.*(?:\n[ \t]*\S.*)*|^assert \S+\(.*")

# Below these counts of nodes, strangers write the same method or constant.
_TELLING_METHOD, _TELLING_CONSTANT = 60, 20
_TELLING_CHARACTERS = 30
_BANDS, _BAND_SIZE, _RUN_LENGTH, _SIMILARITY = 16, 3, 4, 0.65
_PRIME = 2**61 - 1
_MULTIPLIERS = [int(Random(index).random() * _PRIME) | 1 for index in range(_BANDS * _BAND_SIZE)]
_DIGITS = 4  # of a sketch, for each multiplier
_COMPARED_IN_A_BAND = 8  # so that an idiom which fills a band doesn't make the work quadratic
_PROSE = re.compile(r'(?s)""".*?"""|#[^\n]*')


def definitions(code: str, project: str = "") -> dict[str, str]:
    """A hash of each definition, with its name. Within one `project`, a small constant is a definition too."""
    found: dict[str, str] = {}
    for piece in pieces(code):
        found |= _definitions_in(piece.text, project)
    return found


@lru_cache(maxsize=4096)
def _definitions_in(text: str, project: str) -> dict[str, str]:
    found = {}
    for top in Source(text).tree.body:
        _strip(top)
        if isinstance(top, ast.Assign | ast.AnnAssign):
            name = ast.unparse(top.targets[0] if isinstance(top, ast.Assign) else top.target)
            if _size(top) >= _TELLING_CONSTANT:
                found[_hash(top)] = name
            elif project and not name.startswith("__"):
                found[sha256(ascii([project, name, _hash(top)]))[:12]] = name
        elif isinstance(top, Definition) and not all(isinstance(each, ast.Pass) for each in top.body):
            inner = [each for each in ast.walk(top) if isinstance(each, Function) and each is not top]
            found |= {_hash(each): each.name for each in inner if _size(each) >= _TELLING_METHOD}
            found[_hash(top)] = top.name
    return found


def _strip(statement: ast.stmt) -> None:
    """Lifting drops docstrings and annotations, and an excerpt keeps them."""
    for node in ast.walk(statement):
        if isinstance(node, ast.arg):
            node.annotation = None
        if isinstance(node, Function):
            node.returns = None
        if isinstance(node, Definition):
            node.body = [each for each in node.body if not _is_constant(each)] or [ast.Pass()]


def _is_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _size(node: ast.AST) -> int:
    return sum(1 for _ in ast.walk(node))


def _hash(node: ast.stmt) -> str:
    return nameless_fingerprint(ast.unparse(node))[:12]


def wordings(description: str) -> list[str]:
    """A hash of its first paragraph, and one of its examples, each without the function's name."""
    nameless = re.sub(r"[\w.]+(?=\()", "", description.lower())
    opening = EXAMPLE.sub("", description.lower()).strip().partition("\n\n")[0]
    texts = [" ".join(re.findall(r"\w+", opening)), "".join("".join(EXAMPLE.findall(nameless)).split())]
    return [sha256(ascii(text))[:12] for text in texts if len(text) >= _TELLING_CHARACTERS]


def sketch(code: str) -> str:
    """The MinHash (Broder, 1997) of a program's runs of tokens."""
    words = re.findall(r"\.?\w+|\S", _PROSE.sub("", code))
    tokens = ["_" if word.isidentifier() and word not in FIXED_WORDS else word for word in words] or [""]
    runs = {zlib.crc32(ascii(tokens[at : at + _RUN_LENGTH]).encode()) for at in range(len(tokens))}
    return "".join(f"{min(run * multiplier % _PRIME for run in runs) % 2**16:04x}" for multiplier in _MULTIPLIERS)


class Sketches:
    """Finds the programs that are nearly the same as another, without comparing every pair."""

    def __init__(self) -> None:
        self._by_band: dict[tuple[int, str], list[tuple[str, str]]] = defaultdict(list)

    def add(self, name: str, sketch: str) -> None:
        for band in _bands(sketch):
            self._by_band[band].append((name, sketch))

    def near(self, sketch: str) -> Iterator[str]:
        others = dict(each for band in _bands(sketch) for each in self._by_band.get(band, [])[-_COMPARED_IN_A_BAND:])
        starts = range(0, len(sketch), _DIGITS)
        for name, other in others.items():
            if sum(sketch[at : at + _DIGITS] == other[at : at + _DIGITS] for at in starts) >= _SIMILARITY * len(starts):
                yield name


def _bands(sketch: str) -> list[tuple[int, str]]:
    width = _BAND_SIZE * _DIGITS
    return [(at, sketch[at : at + width]) for at in range(0, len(sketch), width)]
