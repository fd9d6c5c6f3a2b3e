"""Change one argument with no regard for what the strategy draws. `must_preserve` then says whether it counts."""

import ast
import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.constants import LOOKS_LIKE_A_PATTERN, Constants
from authoring.mining.inputs.provider import Provider
from authoring.mining.inputs.shapes import Path, kind_of
from authoring.scoring.search.places import Args
from authoring.source.stripping import is_bare_string
from authoring.values import entries, leaves, replaced
from authoring.values.convention import Convention

Slot = tuple[str, int]
"""A parameter: its method's name, if it has one, and its position."""
Change = tuple[Args, Path, Any]

_CHARACTERS = [*string.punctuation, *string.digits, *"aefgxzAEFGXZ  \t\n\r\u00e9\u00c9\u6f22"]
# Each shows what only code that minds Unicode has decided. In other code, what comes of it is an accident.
_UNICODE_CHARACTERS = [*"\u00df\ufb01\u0130\u00a0\u00f1\u00ff\U0001f600\0\x7f\x80\ufeff", "e\u0301", "%E9"]
_MINDS_UNICODE = re.compile(r"unicodedata|casefold|(en|de)code\(|ascii|ASCII|\bord\(|\\[ux]|[^\0-\x7f]")
_FOREIGN_DIGITS = ["\u0663", "\uff15"]
_ANY_DIGIT = re.compile(r"\\[dw]|\.is(digit|decimal|numeric|alnum)\b")
# How far into a text a character goes, and whether in place of another.
_PLACES = [(0, 0), (0, 1), (0.5, 0), (0.5, 1), (1, 0), (1, 1)]
_CHECKED_NUMBER = re.compile(r"[0-9]{7}\Z")  # its last digit may be a checksum of the rest
_ESCAPE = re.compile(r"\\(?:[fvtnr]|x[0-9a-fA-F]{2}|u[0-9a-ceA-CE][0-9a-fA-F]{3})")
_TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
_HOLLOW: list[Any] = [None, None, 0, "", False, [], {}]
_ROUND = [each + step for each in (10, 100, 256, 1000, 1024, 10**6, 2**31, 10**9, 2**53, 2**64) for step in (0, -1)]
_MOST_EMPTIED, _MOST_PARTS, _LONGEST_RUN = 40, 5, 400
_LONGEST_WORD, _MOST_PATTERNS, _MATCHES, _MOST_KNOWN = 80, 12, 8, 300


class Strayer:
    """`known` are valid inputs, and `usual` some that the code doesn't refuse.

    The literals of either program lead it, and most of all those that only one has.
    """

    def __init__(
        self,
        random: Random,
        known: Sequence[Args],
        usual: Sequence[Args],
        reference: str,
        candidate: str,
        rules: Convention,
    ) -> None:
        self.random, self._is_class, self._has_python_values = random, bool(rules.class_name), rules.values == "python"
        self._known = random.sample(list(known), min(len(known), _MOST_KNOWN))
        self._parts: dict[Slot, list[Any]] = defaultdict(list)
        self._wholes: dict[Slot, list[Any]] = defaultdict(list)
        for args in self._known:
            for slot, _, value in self._arguments(args):
                self._wholes[slot].append(value)
                self._parts[slot] += [part for _, part in _parts_of(value)]
        ours, theirs = _literals(reference), _literals(candidate)
        disputed = [each for each in ours | theirs if (each in ours) != (each in theirs)]
        self._numbers = [each for each in (*disputed * 4, *ours) if not isinstance(each, str)] or [1]
        self._limits = [each for each in self._numbers if type(each) is int and 2 < each < _LONGEST_RUN]
        self._words = [self._words_of(disputed), self._words_of(list(ours))]
        self._characters = list(_CHARACTERS)
        if _MINDS_UNICODE.search(reference + candidate):
            self._characters += _UNICODE_CHARACTERS
        if len(_ANY_DIGIT.findall(candidate)) > len(_ANY_DIGIT.findall(reference)) and "0-9" in reference:
            self._characters += _FOREIGN_DIGITS * 3
        literals = [*(ours | theirs), *(each.upper() for each in ours if type(each) is str and each.islower())]
        changes = [*self._with_each_literal(literals), *self._with_each_character(usual), *self._with_each_part(usual)]
        self._sweep, self._due = iter(random.sample(changes, len(changes))), list[Args]()

    def _with_each_literal(self, literals: list[Any]) -> Iterator[Change]:
        """As a whole argument, since chance seldom hits one key of a large table."""
        fewest: dict[tuple[Slot, type], tuple[Args, Path]] = {}
        for args in sorted(self._known, key=lambda each: len(self._arguments(each))):
            for slot, path, value in self._arguments(args):
                fewest.setdefault((slot, type(value)), (args, path))
        for (_, kind), (args, path) in fewest.items():
            yield from ((args, path, each) for each in literals if type(each) is kind)

    def _with_each_character(self, usual: Sequence[Args]) -> Iterator[Change]:
        """At either end of a text and within it, which tells any two classes of characters apart."""
        for character in dict.fromkeys(self._characters * bool(usual)):
            for share, overwritten in _PLACES:
                args = self.random.choice(usual)
                texts = [(path, value) for _, path, value in self._arguments(args) if type(value) is str]
                for path, text in self.random.sample(texts, min(len(texts), 2)):
                    at = int(share * (len(text) - overwritten))
                    yield args, path, text[:at] + character + text[at + overwritten :]

    def _with_each_part(self, usual: Sequence[Args]) -> Iterator[Change]:
        """Empty or zero, and a text in another case."""
        for args in self.random.sample(usual, min(len(usual), _MOST_EMPTIED)):
            parts = [
                ((*start, *path), part) for _, start, whole in self._arguments(args) for path, part in _parts_of(whole)
            ]
            for path, part in self.random.sample(parts, min(len(parts), _MOST_PARTS)):
                if part and kind_of(part) in (str, int, float, list, dict):
                    yield args, path, type(part)()
                if type(part) is str:
                    yield args, path, part.swapcase()

    def _words_of(self, literals: Sequence[Any]) -> list[str]:
        texts = [each for each in literals if isinstance(each, str)]
        patterns = list(filter(LOOKS_LIKE_A_PATTERN.search, texts))[-_MOST_PATTERNS:]
        provider = Provider(self.random, Constants())
        matches = (text for each in patterns for text in hypothesis_adapter.texts_matching(each, provider, _MATCHES))
        tokens = (token for each in texts for token in _TOKEN.findall(each[: 4 * _LONGEST_WORD]))
        escaped = (code.encode().decode("unicode_escape") for each in texts for code in _ESCAPE.findall(each))
        return [each for each in dict.fromkeys([*texts, *matches, *tokens, *escaped]) if 0 < len(each) <= _LONGEST_WORD]

    def _arguments(self, args: Args) -> list[tuple[Slot, Path, Any]]:
        if not self._is_class:
            return [(("", at), (at,), value) for at, value in enumerate(args)]
        found = [(("", at), (0, at), value) for at, value in enumerate(args[0] or ())]
        calls = ((number, name, values) for number, (name, *values) in enumerate(args[1]))
        return [*found, *(((name, at), (1, n, at + 1), each) for n, name, row in calls for at, each in enumerate(row))]

    def strayed(self, args: Args) -> Args:
        if self._due:
            return self._due.pop()
        if self.random.getrandbits(1) and (change := next(self._sweep, None)):
            return list(replaced(*change))
        for _ in range(self.random.choice((1, 1, 1, 2, 2, 3))):
            is_recast = not self.random.randrange(8) or not self._arguments(args)
            args = self._with_other_arguments(args) if is_recast else self._with_a_part_changed(args)
        return args

    def _with_other_arguments(self, args: Args) -> Args:
        """The last are left to their defaults, added, or taken from another input, as are a class's calls."""
        random, donor = self.random, self.random.choice(self._known)
        extra = random.choice([*_HOLLOW, 1, "a"])
        if not self._is_class:
            kept = random.randint(0, len(args))
            return random.choice((args[:kept], args[:kept] + donor[kept:], [*args, extra]))
        start, calls = args
        at = random.randint(0, len(calls))
        resized = (random.choice((call[:-1] or call, [*call, extra])) for call in calls[at : at + 1])
        changed = [*calls[:at], *resized, *calls[at + 1 :]]
        longer = [start, calls[:at] + donor[1]], [start, calls + donor[1] + calls]
        return random.choice([*longer, [donor[0], calls], [start and start[:-1], calls], [start, changed]])

    def _with_a_part_changed(self, args: Args) -> Args:
        random = self.random
        slot, start, whole = random.choice(self._arguments(args))
        path, old = random.choice(list(_parts_of(whole)))
        if not path and type(old) is list and self._has_python_values and not random.randrange(3):
            new: Any = {random.choice(("$iter", "$iter", "$tuple")): random.choice((old, self._items(old, slot)))}
        elif not random.randrange(8):
            new = random.choice(random.choice([self._parts[slot] or _HOLLOW, self._wholes[slot] or _HOLLOW, _HOLLOW]))
        else:
            new = self._changed(old, slot)
        # A key that is stored is also looked up.
        is_shared = type(old) is type(new) in (str, int) and not random.randrange(2 if self._is_class else 6)
        twins = [at for at, each in leaves(args) if type(each) is type(old) and each == old] if is_shared else []
        for each in [(*start, *path), *twins]:
            args = replaced(args, each, new)
        if type(new) is str and _CHECKED_NUMBER.search(new) and not random.randrange(12):
            self._due = [replaced(args, (*start, *path), new[:-1] + digit) for digit in string.digits]
        return args

    def _changed(self, value: Any, slot: Slot) -> Any:
        kind = kind_of(value)
        if kind is str:
            return self._text(value, slot)
        if kind in (int, float):
            return self._number(value)
        if kind is list:
            return self._items(value, slot)
        if kind is dict:
            return self._entries(value, slot)
        if kind in ("$bytes", "$bytearray") and type(value[kind]) is str:
            text = self._text(value[kind], slot)
            text = self.random.choice((text, text, "\0" + text, text + chr(self.random.randrange(256))))
            is_raw = max(text, default="") <= "\xff" and self.random.getrandbits(1)
            return {kind: text if is_raw else text.encode().decode("latin-1")}
        if kind == "$Decimal":
            return {kind: f"{self._number(1.0):.{self.random.randint(0, 3)}f}"}
        if kind in ("$date", "$datetime", "$time") and type(value[kind]) is str:
            return {kind: re.sub(r"\d+", self._other_digits, value[kind])}
        return not value if kind is bool else self.random.choice(self._parts[slot] or _HOLLOW)

    def _other_digits(self, run: re.Match[str]) -> str:
        width, random = len(run[0]), self.random
        other = random.choice((0, 1, 12, 28, 29, 31, 59, 10**width - 1, random.randrange(10**width)))
        return run[0] if random.randrange(3) else str(other).zfill(width)

    def _word(self) -> str:
        sources: list[list[str]] = [*filter(None, self._words), self._characters]
        return self.random.choice(self.random.choice(sources))

    def _piece(self, slot: Slot) -> str:
        random = self.random
        other = random.choice(self._parts[slot] or [""])
        tokens: list[str] = _TOKEN.findall(other) if type(other) is str else []
        characters = self._characters
        return random.choice((self._word(), random.choice(characters), random.choice(tokens or characters)))

    def _text(self, text: str, slot: Slot) -> str:
        """Tokens and characters are changed alike."""
        random, way = self.random, self.random.randrange(18)
        parts = _TOKEN.findall(text) if random.getrandbits(1) else list(text)
        start = random.choice((0, len(parts), *[random.randint(0, len(parts))] * 4))
        end = start + random.choice((1, 1, 1, 1, 2, 3, len(parts)))
        before, old, after = ("".join(each) for each in (parts[:start], parts[start:end], parts[end:]))
        if way < 4:
            return before + self._piece(slot) + old + after
        if way < 7:
            return before + self._piece(slot) + after
        if way == 7:
            return before + after
        if way == 8:
            return before + old * random.choice((2, 2, 3, random.randint(4, 12), random.randint(12, 70))) + after
        if way == 9:
            case: Callable[[str], str] = random.choice((str.upper, str.lower, str.title, str.swapcase))
            return random.choice((case(text), before + case(old) + after))
        if way == 10:
            return text.replace(old, self._piece(slot)) if old else text + self._piece(slot) + text
        if way == 11 and (runs := list(re.finditer("[0-9]{1,30}", text))):
            run = random.choice(runs)
            number = str(abs(self._number(random.choice((int(run[0]),) * 3 + (float(run[0]),)))))
            return text[: run.start()] + random.choice((number, number, "0" + run[0])) + text[run.end() :]
        if way == 12:
            return "".join(self._piece(slot) for _ in range(random.randint(0, 4)))
        if way == 13 and type(other := random.choice(self._parts[slot] or [""])) is str:
            return before + other[random.choice((0, random.randint(0, len(other)))) :]
        if way == 14 and self._limits:  # the run that ends here, or the whole text, gets a length that the code names
            length, filler = random.choice(self._limits) + random.choice((0, 0, 1, -1)), (old or "a")[0]
            return random.choice((filler * length + after, before + filler * (length - len(text)) + old + after))
        word = self._word()
        return before + word + (old + after)[len(word) :] if way < 17 else word

    def _number(self, number: float) -> float:
        random = self.random
        known = random.choice(random.choice((self._numbers, self._numbers, _ROUND)))
        options = [known, known + 1, known - 1, known * random.randint(2, 12), number + random.choice((1, -1, known))]
        options += [0, 1, -number, -known, random.randint(0, 130), int(10 ** random.uniform(0, 12))]
        if type(number) is int:
            return int(random.choice(options))
        fractions = (0, 0, 0.5, -0.5, 0.05, -0.005, -0.0001, round(random.random(), random.randint(1, 6)))
        return round(float(random.choice((*options, number, number / 1000, 0)) + random.choice(fractions)), 6)

    def _item(self, siblings: list[Any], container: Any, slot: Slot) -> Any:
        random, like = self.random, self.random.choice(siblings or self._parts[slot] or _HOLLOW)
        if not random.randrange(3):
            return self._changed(like, slot)
        return random.choice((like, random.choice([*_HOLLOW, container, [like]])))

    def _items(self, items: list[Any], slot: Slot) -> list[Any]:
        random, at = self.random, self.random.randint(0, len(items))
        inserted = [*items[:at], self._item(items, items, slot), *items[at:]]
        more = items + [self._item(items, items, slot)] * random.randint(1, 3) + items * random.choice((0, 1, 4))
        fewer = items[:at], items[at:], items[:at] + items[at + 1 :]
        return random.choice([inserted, inserted, more, *fewer, random.sample(items, len(items))])

    def _entries(self, mapping: dict[str, Any], slot: Slot) -> dict[str, Any]:
        random, pairs = self.random, list(mapping.items())
        key, value = random.choice(pairs or [("a", 1)])
        other = self._text(key, slot)
        added = random.choice((key, other)), self._item([value], mapping, slot)
        rest = [each for each in pairs if each[0] != key]
        return dict(random.choice([[*pairs, added], [added, *pairs], [*rest, (other, value)], rest]))


def _parts_of(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """The value and all that it holds. The text that spells a date or some bytes is no part of its own."""
    yield path, value
    is_tagged = type(kind_of(value)) is str
    for key, item in entries(value):
        if not (is_tagged and type(item) is str):
            yield from _parts_of(item, (*path, key))


def _literals(code: str) -> dict[Any, None]:
    """Numbers and texts, without docstrings and messages."""
    found: dict[Any, None] = {}
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        waiting: list[ast.AST] = [ast.parse(code)]
        for node in waiting:
            value = node.value if isinstance(node, ast.Constant) else None
            if isinstance(value, bytes):
                found[value.decode("latin-1")] = None
            elif (type(value) in (int, float) and abs(value) < 2**70) or type(value) is str:  # type: ignore[arg-type]
                found[value.encode(errors="replace").decode() if type(value) is str else value] = None
            elif not isinstance(node, ast.Raise) and not is_bare_string(node):
                waiting += ast.iter_child_nodes(node)
    return found
