"""Whether a commit that changed some results fixed a bug, or changed what the code is meant to do."""

import re
from collections.abc import Sequence

from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.differences import changed_lines
from authoring.generation.drafting.members import differing
from authoring.generation.harvesting.history.versions import Step
from authoring.oracle.outcome import Raised, Stop
from authoring.oracle.samples import Sample
from authoring.values import leaves

_LARGEST_SHARE, _SMALL_EDIT, _FEW_WORDS = 0.8, 14, 4
_SAYS_FIX = re.compile(
    r"(?i)\b((bug|hot)?fix\w*|bugs?|wrong\w*|(in)?correct\w*|crash\w*|regression|broken?|mistake\w*|typo|oops|should"
    r"|handl\w*|prevent\w*|(edge|corner)[ -]cases?|off[ -]by[ -]one|infinite|issue)\b"
)
_SAYS_FEATURE = re.compile(
    r"(?i)\b(feat\w*|support\w*|allow\w*|accept\w*|implement\w*|introduc\w*|option\w*|new|switch\w*|deprecat\w*)\b"
)


def is_bug(bench: Bench, broken: Version, shown: Sequence[Sample], step: Step) -> bool:
    """`shown` are the failures that the step ended."""
    lost, added = (" ".join(each) for each in changed_lines(*differing(bench.reference, broken.code)))
    if bench.share(broken) > _LARGEST_SHARE or not step.new_names.isdisjoint(re.findall(r"\w+", lost)):
        return False  # it is wrong on ordinary inputs, or the interface has changed
    # One exception for another is a matter of wording.
    shown = [each for each in shown if not all(isinstance(x, Raised) for x in (each.outcome, broken.failures[each]))]
    if not shown or any(_was_demanded(bench, broken, each, step) for each in shown):
        return False
    revision, subject = step.revision, step.revision.message.partition("\n")[0]
    errors = [outcome for each in shown if isinstance(outcome := broken.failures[each], Raised | Stop)]
    was_refused = any(isinstance(each, Raised) and f"raise {each.name}" in broken.code for each in errors)
    # No one sign decides, and a message least of all.
    signs = [
        (1, _SAYS_FIX.search(revision.message)),
        (1, _SAYS_FIX.search(subject)),
        (1, revision.added or any(each.is_given for each in shown)),
        (1, errors and not was_refused),
        (1, len(set(re.findall(r"\w+|\S", lost)) ^ set(re.findall(r"\w+|\S", added))) <= _SMALL_EDIT),
        (-1, bench.share(broken) > 0.5),
        (-1, re.search(r"(?i)\badd", subject)),
        (-1, all(isinstance(each.outcome, Raised) for each in shown)),
        (-2, was_refused and len(errors) == len(shown)),
        (-3, Raised("NameError") in errors),  # it may be for another Python, or have lost a helper
        (-2, _SAYS_FEATURE.search(subject)),
        (-2, revision.words_added),
        # A docstring that is rewritten says little, but one in which a few words change states a new rule.
        (-2, revision.words_added and 0 < revision.words_dropped <= _FEW_WORDS),
    ]
    return sum(weight for weight, holds in signs if holds) > 0


def _was_demanded(bench: Bench, broken: Version, sample: Sample, step: Step) -> bool:
    """Whether the commit changed a test or an example from the old result to the new one."""
    old, new = bench.oracle.codec.result(broken.failures[sample]), sample.expected
    dropped, added = step.revision.dropped, step.revision.added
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
