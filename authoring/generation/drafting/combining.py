"""Choose faults to combine. Each part must matter whichever others are broken, and the best parts mask each other."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations

from authoring.generation.drafting.drafts import Draft, broken_of
from authoring.generation.drafting.finishing import evidence, own_examples, shows, small_example
from authoring.generation.drafting.known_faults import as_broken
from authoring.generation.drafting.versions import Bench, Failures, by_simplicity
from authoring.generation.drafting.vetting import fails_soundly
from authoring.oracle.runner import Loaded
from authoring.oracle.samples import Sample
from authoring.source.text import SourceError, overlap
from authoring.spec.combining import combined_prose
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
    """For each part, the inputs that show it whichever of the others are mended."""


class Combiner:
    def __init__(self, bench: Bench, parts: Mapping[str, FaultSpec]) -> None:
        self.bench, self._specs = bench, parts
        edits = {name: stage for name, spec in parts.items() if not isinstance(stage := broken_of(spec), str)}
        shown = {name: broken for name in edits if (broken := as_broken(bench, edits[name]))}
        self._lines = {name: broken.line for name, broken in shown.items()}
        self._changes = {name: bench.model.editor.splices(edits[name]) for name in shown}
        failing = (list(broken.failures)[:_FAILURES_PER_PART] for broken in shown.values())
        self._samples = by_simplicity(chain(bench.samples, *failing))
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

    def _text(self, parts: Names) -> str:
        return self.bench.model.editor.merged([self._changes[part] for part in parts])

    def _run_once(self, parts: Names) -> tuple[Loaded, Failures] | None:
        try:
            program = self.bench.load(self.bench.version(self._text(parts)))
        except SourceError:
            return None
        failures = program and self.bench.failures(program, self._samples, may_hang=self._samples)
        return (program, failures) if program and failures else None

    def _rated(self, parts: Names) -> _Combination | None:
        failures: dict[Names, Failures] = {}
        for subset in (each for size in range(len(parts), 0, -1) for each in combinations(parts, size)):
            if not (run := self._run(subset)):
                return None
            failures[subset] = run[1]
        whole, telling, masking = failures[parts], [], 0.0
        for part in parts:
            mended = [found for subset, found in failures.items() if part not in subset]
            telling.append([each for each in whole if all(found.get(each) != whole[each] for found in mended)])
            # The part is masked on an input that shows it alone, if mending it changes nothing amid the others.
            others, alone = failures[tuple(each for each in parts if each != part)], failures[(part,)]
            masking += sum(whole.get(each) == others.get(each) for each in alone) / len(alone) / len(parts)
        if not all(telling):
            return None
        is_sure = min(map(len, telling)) >= _SURE_SIGHTINGS
        return _Combination(parts, masking + is_sure + (len(whole) < len(self._samples)), telling)

    def _stages(self, parts: Names) -> tuple[str, str] | None:
        """`broken` and the attempt, as loading the spec will make them."""
        mechanism = self.bench.mechanism
        staging = Staging(Document("", mechanism.spec_path), self.bench.model, mechanism.model_path)
        for part in parts:
            for key in ("broken", "attempt"):
                staging.stage(("faults", part, key), getattr(self._specs[part], key))
        subsets = staging.subsets((), parts)
        return (subsets[-1], staging.partial_attempt(parts, subsets)[0]) if subsets else None

    def _finished(self, combination: _Combination) -> Draft | None:
        bench, parts = self.bench, combination.parts
        if not ((codes := self._stages(parts)) and (run := self._run(parts))):
            return None
        (broken, failures), attempt = run, bench.oracle.stage(codes[1], "the attempt")
        left = bench.failures(attempt, self._samples, may_hang=self._samples)
        if not left or left == failures or not all(map(fails_soundly, (bench, bench), codes, ([*failures], [*left]))):
            return None
        mended = [each for each in failures if each not in left]
        witness = small_example(
            bench,
            mended or [*failures],
            lambda each: shows(bench, broken, each) and not (mended and bench.fails(attempt, each)),
        )
        counter = small_example(bench, [*left], lambda each: shows(bench, attempt, each))
        kinds = {f"input {n}": (known[0], known) for n, known in enumerate(combination.telling, 1)}
        return Draft(
            name=slug(" and ".join(part[: _NAME_LENGTH // len(parts)] for part in parts)),
            title=combined_prose([self._specs[part] for part in parts])["title"],
            fault={"combine": parts} | own_examples(bench, kinds),
            line=min(self._lines[part] for part in parts),
            broken=codes[0],
            attempt=codes[1],
            witness=evidence(bench, broken, witness),
            attempt_witness=evidence(bench, attempt, counter),
            attempt_mends_witness=bool(mended),
            failing_share=len(failures) / len(self._samples),
        )
