"""Choose faults to combine. Each part must matter whichever others are broken, and the best parts mask each other."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations

from authoring.generation.drafting.bench import Failures, Version
from authoring.generation.drafting.proposals import Draft
from authoring.generation.drafting.symptoms import Symptoms
from authoring.generation.drafting.validation import Validator, own_examples
from authoring.oracle.samples import Sample, in_order
from authoring.source.text import SourceError, overlap
from authoring.spec.schema import FaultSpec
from authoring.spec.staging import Staging
from authoring.spec.workspace import slug
from authoring.spec.yaml_values import Document

_MOST_TRIED = 60
_FAILURES_PER_PART = 10
_SURE_SIGHTINGS = 3
_REUSE = 0.15
_NAME_LENGTH = 76

Names = tuple[str, ...]


@dataclass(frozen=True)
class _Combination:
    parts: Names
    appeal: float
    telling: list[list[Sample]]
    """For each part, the inputs that show it whichever of the others are fixed."""


class Combiner:
    def __init__(self, validator: Validator, parts: Mapping[str, FaultSpec]) -> None:
        self.bench, self._validator, self._model = validator.bench, validator, validator.stager.model
        self._staging = Staging(Document("", ""), self._model, "")
        for name, spec in parts.items():
            self._staging.stage(("faults", name, "broken"), spec.broken)
            self._staging.stage(("faults", name, "attempt"), spec.attempt)
        shown = {name: broken for name in parts if (broken := validator.faults[name]) and broken.failures}
        self._changes = {name: self._staging._changes["faults", name, "broken"] for name in shown}
        failing = (list(broken.failures)[:_FAILURES_PER_PART] for broken in shown.values())
        self._samples = in_order(chain(self.bench.samples, *failing))
        self._run = cache(self._run_once)

    def drafts(self, size: int, count: int) -> Iterator[Draft]:
        """From the best. Each use of a part makes the next less welcome."""
        left = [each for parts in self._options(size) if (each := self._rated(parts))]
        used: Counter[str] = Counter()
        while left and used.total() < count * size:
            best = max(left, key=lambda each: each.appeal - _REUSE * sum(used[part] for part in each.parts))
            left.remove(best)
            if draft := self._finished(best):
                used.update(best.parts)
                yield draft

    def _options(self, size: int) -> list[Names]:
        names, random = list(self._changes), self.bench.search.random
        if math.comb(len(names), size) <= _MOST_TRIED:
            options = list(combinations(names, size))
        else:
            drawn = (tuple(sorted(random.sample(names, size), key=names.index)) for _ in range(4 * _MOST_TRIED))
            options = list(dict.fromkeys(drawn))
        taken = {frozenset(fault.parts) for fault in self.bench.mechanism.faults}
        fresh = [parts for parts in options if frozenset(parts) not in taken]
        return [parts for parts in fresh if not overlap(chain(*map(self._changes.__getitem__, parts)))][:_MOST_TRIED]

    def _run_once(self, parts: Names) -> Version | None:
        try:
            code = self._model.stage_in(self._model.editor.merged([self._changes[part] for part in parts]))
        except SourceError:
            return None
        return self.bench.run(code, self._samples, may_hang=True)

    def _rated(self, parts: Names) -> _Combination | None:
        failures: dict[Names, Failures] = {}
        for subset in (each for size in range(len(parts), 0, -1) for each in combinations(parts, size)):
            if not ((run := self._run(subset)) and run.failures):
                return None
            failures[subset] = run.failures
        whole, telling, masking = failures[parts], [], 0.0
        for part in parts:
            fixed = [found for subset, found in failures.items() if part not in subset]
            telling.append([each for each in whole if all(found.get(each) != whole[each] for found in fixed)])
            # The part is masked on an input that shows it alone, if fixing it changes nothing amid the others.
            others, alone = failures[tuple(each for each in parts if each != part)], failures[(part,)]
            masking += sum(whole.get(each) == others.get(each) for each in alone) / len(alone) / len(parts)
        if not all(telling):
            return None
        is_sure = min(map(len, telling)) >= _SURE_SIGHTINGS
        return _Combination(parts, masking + is_sure + (len(whole) < len(self._samples)), telling)

    def _finished(self, combination: _Combination) -> Draft | None:
        bench, parts = self.bench, combination.parts
        broken, subsets = self._run(parts), self._staging.subsets((), parts)
        attempt = subsets and bench.run(self._staging.partial_attempt(parts, subsets)[0], self._samples, may_hang=True)
        if not (broken and attempt and attempt.failures) or attempt.failures == broken.failures:
            return None
        if not all(bench.fails_soundly(each.code, each.failures) for each in (broken, attempt)):
            return None
        fixed = [each for each in broken.failures if each not in attempt.failures]
        kinds = {f"input {n}": (known[0], known) for n, known in enumerate(combination.telling, 1)}
        witness = bench.evidence(broken, bench.small_example(fixed or [*broken.failures], broken, attempt))
        # The parts' own abstracts tell of results that each gives alone.
        failures = [witness, *(bench.evidence(broken, each) for each in broken.failures)]
        abstract = Symptoms(bench.oracle.convention, bench.mechanism.program.entry).abstract(failures)
        return Draft(
            name=self._validator.unused_name(slug(" and ".join(part[: _NAME_LENGTH // len(parts)] for part in parts))),
            fault={"combine": parts, "abstract": abstract, **own_examples(bench, kinds), "machine_made": True},
            line=self._model.editor.source.line_of(min(self._changes[part][0].start for part in parts)),
            broken=broken.code,
            attempt=attempt.code,
            witness=witness,
            attempt_witness=bench.evidence(attempt, bench.small_example([*attempt.failures], attempt)),
            attempt_mends_witness=bool(fixed),
            failing_share=bench.share(broken),
        )
