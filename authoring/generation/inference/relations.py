"""What may hold between arguments: a size, an index, a member, equal lengths, an order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import Any, NamedTuple

from authoring.generation.inference.clues import Caution, Clues
from authoring.generation.inference.facts import holds
from authoring.generation.inference.literals import distinct
from authoring.generation.inference.shape import Shape

_SIZE_NAME = r"[nm]\d?|.*(size|len|length|count|rows|cols|columns|width|height)\d?_?|num.*|n_.*"
_LAST_NAME = r"hi|high|right|r|end|last|upper"
_FIRST_THEN_LAST = (
    r"(lo|low|left|l|start|begin|first|min|minimum|lower|source|src|i|k|r)(_\w+)? "
    r"(hi|high|right|r|end|stop|last|max|maximum|upper|sink|j|n)(_\w+)?"
)
_PAIRED = r"(same|equal) (length|size|dimension)|correspond|element-?wise|parallel|each (item|element)'s|dot product"
_INDEX = r"index|idx|\bpos|vertex|node|sink|source"
_PART = r"^([ijkn]|lo|low|left|start)$|first|last|top|window"
# An order holds by chance in half of all calls, so it takes more of them.
_ENOUGH_CALLS, _ENOUGH_FOR_AN_ORDER = 3, 5


class Link(NamedTuple):
    """Something that is true of two arguments, each drawn by itself."""

    condition: str
    words: str
    mend: str = ""
    """A statement that makes it true."""


class Relations:
    def __init__(self, calls: Sequence[Mapping[str, Any]], clues: Clues) -> None:
        self.calls, self.clues = calls, clues
        self.integers = self._of_type(int)
        self.numbers = self._of_type(int, float)
        self.sequences = self._of_type(list, tuple, str)
        self.collections = self._of_type(list, tuple, str, dict, set)

    def _of_type(self, *kinds: type) -> list[str]:
        return [name for name in self.calls[0] if all(type(call[name]) in kinds for call in self.calls)]

    def _always(self, expression: str) -> bool:
        return all(holds(expression, dict(call)) for call in self.calls)

    def _is_beyond_chance(self, expression: str, enough: int = _ENOUGH_CALLS) -> bool:
        """Whether enough different values of the expression were seen."""
        seen = distinct(eval(expression, dict(call)) for call in self.calls)
        return (len(seen) >= enough and not self.clues.latitude) or self.clues.caution is Caution.STRICT

    def dependents(self) -> dict[str, Shape]:
        """The arguments that are drawn from others, which are not."""
        found: dict[str, Shape] = {}
        for name in self.calls[0]:
            others = [other for other in self.collections if other != name and other not in found]
            is_used = any(re.search(rf"\b{name}\b", shape.strategy) for shape in found.values())
            if not is_used and (shape := next(self._dependencies(name, others), None)):
                found[name] = shape
        return found

    def _dependencies(self, name: str, others: list[str]) -> Iterator[Shape]:
        sequences = [other for other in others if other in self.sequences]
        sizes = [f"len({other})" for other in others if name in self.integers]
        sizes += [f"len({other}[0])" for other in sequences if sizes and self._always(f"type({other}[0]) is list")]
        if re.search("col|width|^[mj]$", name):
            sizes.reverse()
        for size in sizes:
            for value, cue in ((size, _SIZE_NAME), (f"{size} - 1", _LAST_NAME)):
                if self._always(f"{name} == {value}") and (re.fullmatch(cue, name) or self._is_beyond_chance(size)):
                    yield Shape(f"st.just({value})", (f"{name} == {value}",), f"equal to `{value}`")
        for other in others:
            is_key = self._always(f"type({other}) is dict")
            is_member = self._always(f"{name} in list({other})")
            if is_member and (is_key or self._is_beyond_chance(name) or self.clues.say(r"(is|be) (present|in the)")):
                strategy = f"st.sampled_from(sorted({other}, key=repr)) if {other} else st.nothing()"
                yield Shape(strategy, (f"{name} in list({other})",), f"{'a key' if is_key else 'an item'} of `{other}`")
            are_keys = f"type({name}) is list and set({name}) <= set({other})"
            if is_key and self.clues.is_presumed and self._always(are_keys):
                keys = f"st.sampled_from(sorted({other}, key=repr)) if {other} else st.nothing()"
                yield Shape(f"st.lists({keys}, unique=True)", (are_keys,), f"a list of keys of `{other}`")
            if self._always(f"type({name}) is list and len({name}) > 3 and sorted({name}) == sorted({other})"):
                yield Shape(
                    f"st.permutations({other})", (f"sorted({name}) == sorted({other})",), f"`{other}` in any order"
                )
        for size in sizes:
            low = min(1, *(call[name] for call in self.calls))
            is_index = self.clues.call_it(name, _INDEX)
            is_likely = is_index or self.clues.call_it(name, _PART) or self._is_beyond_chance(name)
            for high in (f"{size} - 1", size) if low == 0 or is_index else (size,):
                if low >= 0 and is_likely and self._always(f"{name} <= {high}"):
                    strategy = f"st.integers({low}, max({low}, {high}))"
                    yield Shape(strategy, (f"{low} <= {name} <= {high}",), f"an integer from {low} to `{high}`")

    def lengths(self) -> Iterator[Link]:
        for one, other in permutations(self.sequences, 2):
            is_first = self.sequences.index(one) < self.sequences.index(other)
            is_evident = self._is_beyond_chance(f"{one}, {other}")
            are_read_together = re.search(rf"zip\(|\b{one}\[(\w+)\](?s:.*)\b{other}\[\1\]", self.clues.code)
            if is_first and self._always(f"len({one}) == len({other})"):
                if is_evident or are_read_together or self.clues.say(_PAIRED):
                    mend = f"{one}, {other} = {one}[: len({other})], {other}[: len({one})]"
                    yield Link(f"len({one}) == len({other})", f"`{one}` is as long as `{other}`", mend)
            elif is_evident and self._always(f"len({one}) == len({other}) + 1"):
                mend = f"{one}, {other} = {one}[: len({other}) + 1], {other}[: len({one}) - 1]"
                yield Link(f"len({one}) == len({other}) + 1", f"`{one}` is one longer than `{other}`", mend)
            if is_first and self._always(f"type({one}[0]) is type({other}[0]) is list"):
                for size in (f"len({other})", f"len({other}[0])"):
                    if self._always(f"len({one}[0]) == {size}"):
                        yield Link(f"len({one}[0]) == {size}", f"the rows of `{one}` have `{size}` cells")

    def orders(self) -> Iterator[Link]:
        for low, high in permutations(self.numbers, 2):
            is_guarded = any({low, high} <= set(re.findall(r"\w+", guard)) for guard in self.clues.guards)
            if is_guarded or not self._always(f"{low} <= {high}") or self._always(f"{low} == {high}"):
                continue
            is_named_so = re.fullmatch(_FIRST_THEN_LAST, f"{low} {high}")
            if is_named_so or self._is_beyond_chance(f"{low}, {high}", _ENOUGH_FOR_AN_ORDER):
                relation = "<" if self._always(f"{low} < {high}") else "<="
                yield Link(f"{low} {relation} {high}", f"`{low} {relation} {high}`")

    def shared_keys(self) -> Iterator[Link]:
        for size in (name for name in self.integers if re.fullmatch(_SIZE_NAME + "|.*vert.*|.*nodes", name)):
            for edges in self.sequences if self.clues.say(r"edge|vertex|vertices|node") else ():
                if self._always(condition := f"all(max(edge[:2]) < {size} for edge in {edges})"):
                    yield Link(condition, f"`{edges}` joins nodes below `{size}`")
        for one, other in combinations(self._of_type(dict), 2):
            if self._always(f"{one}.keys() == {other}.keys()") and not self.clues.say(r"merge|combin|differen"):
                yield Link(f"{one}.keys() == {other}.keys()", f"`{one}` has the keys of `{other}`")
