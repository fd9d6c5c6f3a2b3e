"""Find a failed fix: a change that someone would try on the broken code, which mends some inputs and not all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from authoring.drafting.absurdities import new_absurdities, unused_variables
from authoring.drafting.differences import hunks
from authoring.drafting.leaks import holds_repair
from authoring.drafting.remedies import Remedies
from authoring.drafting.slips import slips_in
from authoring.drafting.versions import Bench, Failures, Version, by_simplicity
from authoring.execution.lab import Program
from authoring.execution.outcome import Raised
from authoring.execution.samples import Sample

# The operators whose change a person might also make on purpose, and how readily.
_TWEAKS = {
    **dict.fromkeys(("boundary", "rounding-mode", "clamped-difference", "wrong-pattern", "wrong-format"), 4),
    **dict.fromkeys(("wrong-number", "shifted-limit", "shifted-range", "shifted-index", "off-by-one"), 3.5),
    **dict.fromkeys(("lookalike", "equality", "truthiness", "connective", "regrouped", "early-limit"), 3),
    **dict.fromkeys(("reversed-key", "first-match-only", "reordered-loop", "wrong-end", "lost-repeats"), 2.5),
    **dict.fromkeys(("dropped-condition", "half-range", "wrong-default", "wrong-jump", "shifted-amount"), 2),
    **dict.fromkeys(("unwrapped-call", "dropped-argument", "truncated-loop", "split-chain", "joined-chain"), 1),
}
_ELSEWHERE = -1.5
_NEAR_LINES = 6
_MOST_RESTORED_TOKENS = 8
_MOST_TRIED = 120
_FIRST_LOOK = 12
_NEIGHBOURS = 40
_MOST_SPOILED = 0.25
_FOR_MENDING = 2


@dataclass(frozen=True)
class Broken:
    version: Version
    program: Program
    failures: Failures
    line: int
    """Where its text first differs from the reference's."""


@dataclass(frozen=True)
class Attempt:
    version: Version
    program: Program
    failures: Failures
    mended: list[Sample]
    unmended: list[Sample]
    doing: str
    """What it does, if quoting the change would not say that well."""
    merit: float


class _Option(NamedTuple):
    appeal: float
    version: Version
    doing: str = ""


def attempts_at(bench: Bench, broken: Broken, most: int) -> list[Attempt]:
    """The best first. Options are tried from the most natural, until none that is left could beat the best."""
    samples, failures = _with_neighbours(bench, broken)
    options = [*_tweaks(bench, broken), *_near_misses(bench, broken)]
    for appeal, splice, doing in Remedies(bench, broken.version, broken.line, samples, failures).all():
        options.append(_Option(appeal, broken.version.changed(splice), doing))
    distinct = {each.version.text: each for each in sorted(options, key=lambda each: each.appeal)}
    ranked = sorted(distinct.values(), key=lambda each: (-each.appeal, len(each.version.text)))
    found: list[Attempt] = []
    for index, option in enumerate(ranked):
        if found and found[0].merit >= option.appeal + _FOR_MENDING / 2:
            break
        if (index < _MOST_TRIED or option.appeal < 0) and (attempt := _tried(bench, broken, option, samples, failures)):
            found = sorted([*found, attempt], key=lambda each: -each.merit)
    return found[:most]


def _with_neighbours(bench: Bench, broken: Broken) -> tuple[list[Sample], Failures]:
    """More inputs like those that fail, since an attempt is known by which of them it mends."""
    search, failing = bench.search, by_simplicity(broken.failures)
    parents = search.random.choices(failing, k=_NEIGHBOURS if len(failing) < _NEIGHBOURS / 2 else 0)
    near = [search.space.mutated(parent, search.random.choice(bench.samples)) for parent in parents]
    known = {each.frozen for each in (*bench.samples, *failing)}
    fresh = [each for each in near if each and each.frozen not in known and search.can_show(each)]
    more = bench.failures(broken.program, fresh)
    failures = broken.failures | (more or {})
    samples = by_simplicity([*bench.samples, *failing, *(() if more is None else fresh)])
    return samples, {sample: failures[sample] for sample in samples if sample in failures}


def _tweaks(bench: Bench, broken: Broken) -> Iterator[_Option]:
    """Small changes of the broken code: on the slip's line, or on a line nearby that shares a variable with it."""
    version, line = broken.version, broken.line
    lines = version.source.lines
    for slip in slips_in(version, range(line - _NEAR_LINES, line + _NEAR_LINES + 1)):
        if appeal := _TWEAKS.get(slip.operator.name):
            if slip.line == line:
                yield _Option(appeal, version.changed(slip.splice))
            elif appeal > 3 and _names(lines[slip.line - 1]) & _names(" ".join(lines[line - 2 : line])):
                yield _Option(appeal + _ELSEWHERE, version.changed(slip.splice))


def _names(line: str) -> set[str]:
    return set(re.findall(r"\b(?!(?:if|for|in|self|return|not|and|or)\b)[^\W\d]\w*\b(?!\()", line))


def _near_misses(bench: Bench, broken: Broken) -> Iterator[_Option]:
    """The right idea, carried out wrongly. If much was lost, that would publish most of the repair."""
    reference, version = bench.reference, broken.version
    slip = hunks(reference.unlike(version), version.unlike(reference))
    if len(version.spans) == len(reference.spans) and slip and slip[-1].end - slip[0].start <= _MOST_RESTORED_TOKENS:
        for other in slips_in(reference, range(broken.line, broken.line + 1)):
            changed = reference.changed(other.splice)
            if (appeal := _TWEAKS.get(other.operator.name)) and _is_one_change(version, changed):
                yield _Option(appeal, changed)


def _is_one_change(before: Version, after: Version) -> bool:
    changes = hunks(before.unlike(after), after.unlike(before))
    return bool(changes) and changes[-1].new_end - changes[0].new_start <= _MOST_RESTORED_TOKENS + 2


def _tried(bench: Bench, broken: Broken, option: _Option, samples: Sequence[Sample], old: Failures) -> Attempt | None:
    program = bench.load(option.version)
    glimpse = islice(old, 0, None, 1) if len(old) <= _FIRST_LOOK or option.doing else islice(old, _FIRST_LOOK)
    if not program or all(bench.fails(program, sample) and not program.stops for sample in glimpse):
        return None
    if program.stops or (new := bench.failures(program, samples, may_hang=old)) is None:
        return None
    mended = [each for each in old if each not in new and bench.is_plain_to_see(each, old[each])]
    unmended = [each for each in old if each in new and bench.is_plain_to_see(each, new[each])]
    spoiled = [each for each in new if each not in old]
    spoiled_share = len(spoiled) / max(1, len(samples) - len(old))
    # Whoever tried it would have seen at once that it does more harm than good.
    if not (mended and unmended) or spoiled_share > _MOST_SPOILED or len(spoiled) > 2 * len(mended):
        return None
    if not _is_presentable(bench.reference, broken.version, option.version):
        return None
    merit = (
        option.appeal
        + _FOR_MENDING * min(1, 2 * len(mended) / len(old))
        - 3 * len(spoiled) / (len(spoiled) + len(mended))
        - 2 * any(each.is_given for each in spoiled)
        - 2 * any(isinstance(new[each], Raised) for each in spoiled)
    )
    return Attempt(option.version, program, new, mended, unmended, option.doing, merit)


def _is_presentable(reference: Version, broken: Version, attempt: Version) -> bool:
    shared = set(reference.statements) & set(broken.statements) & set(attempt.statements)
    right, wrong, tried = (
        "".join(f"{each}\n" for each in version.statements if each not in shared)
        for version in (reference, broken, attempt)
    )
    is_absurd = new_absurdities(wrong, tried) or unused_variables(tried) - unused_variables(wrong)
    return not is_absurd and not holds_repair(right, wrong, tried)
