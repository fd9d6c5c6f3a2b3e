"""Whether a commit that changed some results fixed a bug, or changed what the code is meant to do."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.differences import changed_lines
from authoring.generation.drafting.members import differing
from authoring.generation.harvesting.history.lineage import Revision
from authoring.generation.harvesting.history.versions import Step
from authoring.oracle.samples import Sample
from authoring.values import leaves

_LARGEST_SHARE, _SMALL_EDIT, _FEW_WORDS = 0.8, 14, 4
_SAYS_FIX = re.compile(
    r"(?i)\b((bug|hot)?fix\w*|bugs?|wrong\w*|(in)?correct\w*|crash\w*|regression|broken?|mistake\w*|typo|oops|should"
    r"|handl\w*|prevent\w*|(edge|corner)[ -]cases?|off[ -]by[ -]one|infinite|issue)\b"
)
_SAYS_FEATURE = re.compile(
    r"(?i)\b(feat\w*|support\w*|allow\w*|accept\w*|implement\w*|introduc\w*|option\w*|new|switch\w*|deprecat\w*"
    r"|py(thon)? ?[23]\w*|compatib\w*)\b"
)


class _Change(NamedTuple):
    """The first part of a result that differs: for a class, that of one call."""

    sample: Sample
    old: Any
    new: Any


def is_bug(bench: Bench, broken: Version, shown: Sequence[Sample], step: Step) -> bool:
    """`shown` are the failures that the step ended."""
    lost, added = (" ".join(each) for each in changed_lines(*differing(bench.reference, broken.code)))
    if bench.share(broken) > _LARGEST_SHARE or not step.new_names.isdisjoint(re.findall(r"\w+", lost)):
        return False  # it is wrong on ordinary inputs, or the interface has changed
    revision, subject = step.revision, step.revision.message.partition("\n")[0]
    found = (_change(each, bench.oracle.codec.result(broken.failures[each]), each.expected) for each in shown)
    changes = [each for each in found if not (_error(each.old) and _error(each.new))]  # else only the wording differs
    if not changes or any(_was_demanded(each, revision) for each in changes):
        return False
    errors = list(filter(None, (_error(each.old) for each in changes)))
    was_refused = any(f"raise {each}" in broken.code for each in errors)
    # No one sign decides, and a message least of all.
    signs = [
        (1, _SAYS_FIX.search(revision.message)),
        (1, _SAYS_FIX.search(subject)),
        (1, revision.added or any(each.sample.is_given for each in changes)),
        (1, errors and not was_refused),
        (1, len(set(re.findall(r"\w+|\S", lost)) ^ set(re.findall(r"\w+|\S", added))) <= _SMALL_EDIT),
        (-1, bench.share(broken) > 0.5),
        (-1, re.search(r"(?i)\b(add|refactor|clean)", subject)),
        (-1, all(_error(each.new) for each in changes)),
        (-2, all(_is_a_new_text(each.new, step, bench.reference) for each in changes)),
        (-2, was_refused and len(errors) == len(changes)),
        (-2, _SAYS_FEATURE.search(subject)),
        (-2, revision.words_added),
        # A docstring that is rewritten says little, but one in which a few words change states a new rule.
        (-2, revision.words_added and 0 < revision.words_dropped <= _FEW_WORDS),
        # Such code may be for another Python, or no longer fit what is around it.
        (-2, {"NameError", "AttributeError"} & set(errors)),
    ]
    return sum(weight for weight, holds in signs if holds) > 0


def _change(sample: Sample, old: Any, new: Any) -> _Change:
    pairs = zip((value for _, value in leaves(old)), (value for _, value in leaves(new)))
    one, other = next((each for each in pairs if each[0] != each[1]), (old, new))
    return _Change(sample, one, other) if _error(one) or _error(other) else _Change(sample, old, new)


def _error(result: Any) -> str:
    found = isinstance(result, str) and re.match(r"raised (\w+)|(did not return)", result)
    return found[1] or found[2] if found else ""


def _is_a_new_text(result: Any, step: Step, today: str) -> bool:
    """Whether the result is a literal that neither the old code nor its docstrings had."""
    if not (isinstance(result, str) and result and re.search(f"['\"]{re.escape(result)}['\"]", today)):
        return False
    old = (text for side, _ in step.revision.changes.values() for text in (side.text, *side.support.values()))
    return not any(result in text for text in old)


def _was_demanded(change: _Change, revision: Revision) -> bool:
    """Whether the commit changed a test or an example from the old result to the new one."""
    (sample, old, new), dropped, added = change, revision.dropped, revision.added
    is_telling = sample.is_given or len(str(old)) > 4 or _times(sample.args, dropped) > 0
    return is_telling and _times(old, dropped) > _times(old, added) and _times(new, added) > _times(new, dropped)


def _times(value: object, lines: str) -> int:
    """How often a value is written there."""
    parts = (
        f"['\"]{re.escape(each)}['\"]" if isinstance(each, str) else rf"(?<![\w.'\"]){re.escape(str(each))}(?![\w.])"
        for _, each in leaves(value)
    )
    pattern = r"\W+".join(parts)
    return len(re.findall(pattern, lines)) if pattern else 0
