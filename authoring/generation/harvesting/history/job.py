"""Tell old versions from today's by running both. It runs in the sandbox."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from authoring.generation.drafting.bench import Bench, Failures, Version, on_a_bench
from authoring.generation.drafting.cutting import needed
from authoring.generation.drafting.differences import changed_lines
from authoring.generation.drafting.overlay import laid_over
from authoring.generation.drafting.proposals import Proposal
from authoring.generation.harvesting.history.intent import is_bug
from authoring.generation.harvesting.history.lineage import Revision
from authoring.generation.harvesting.history.snapshots import UNREADABLE
from authoring.generation.harvesting.history.versions import Step, steps
from authoring.mining.inputs import hypothesis_adapter
from authoring.oracle.samples import Sample
from authoring.source.text import spliced
from authoring.spec.mechanism import Mechanism

before_forks = hypothesis_adapter.prepare

_MOST_MISTAKES, _WITNESSES, _TRIES = 3, 6, 2000
_BROKEN_SHARE = 0.9


def real_faults(mechanism: Mechanism, revisions: Sequence[Revision]) -> list[Proposal]:
    """Those with a real failed fix come first, so that no fault of equal behaviour takes their place."""
    return on_a_bench(mechanism, lambda bench: _real_faults(bench, revisions))


def _real_faults(bench: Bench, revisions: Sequence[Revision]) -> list[Proposal]:
    replay = _Replay(bench, steps(bench.reference, revisions))
    found = [each for at in range(len(replay.steps)) for each in replay.faults_fixed_at(at)]
    return sorted(found, key=lambda each: not each.attempt)


class _Replay:
    def __init__(self, bench: Bench, history: list[Step]) -> None:
        self.bench, self.steps, self.version = bench, history, cache(self._version)
        self.found: list[Sample] = []
        """The inputs that searches have found. Every version is run on them."""
        for step in history:
            version = self._version(step.undone) or self._version(step.before)
            if version and version.code != bench.reference and len(version.failures) < _WITNESSES:
                self.found += islice(self._search(version), _WITNESSES)

    def _search(self, version: Version) -> Iterator[Sample]:
        """It is shorter than the miner's, since most commits change no result."""
        bench, search = self.bench, self.bench.search
        search.pool.learn_constants(version.code)
        explorer = search.explorer([*search.pool.starts[:30], *version.failures, *bench.examples], [version.code])
        for sample in explorer.inputs(_TRIES):
            if bench.failures(version.program, [sample], may_hang=True) and search.can_show(sample):
                yield sample

    def _version(self, patch: str) -> Version | None:
        with suppress(*UNREADABLE):
            return self.run(laid_over(self.bench.reference, patch)) if patch else None
        return None

    def run(self, code: str) -> Version | None:
        return self.bench.run(code, self.found, may_hang=True)

    def faults_fixed_at(self, at: int) -> Iterator[Proposal]:
        step = self.steps[at]
        # A version that doesn't run costs only itself: the one before it is then what this commit changed.
        before = next(filter(None, (self._running(each.before) for each in reversed(self.steps[: at + 1]))), None)
        if not (before and (after := self._running(step.after))):
            return
        fixed = {each: wrong for each, wrong in before.failures.items() if each not in after.failures}
        undone = self.version(step.undone)
        for _ in range(_MOST_MISTAKES):
            if not (broken := self._mistake(fixed, undone, before)):
                return
            shown = [each for each in fixed if each in broken.failures]
            fixed = {each: wrong for each, wrong in fixed.items() if each not in broken.failures}
            if is_bug(self.bench, broken, shown, step):
                attempt, last = self._followed(broken, at)
                if attempt and self._is_one_bug(shown, attempt, at, last):
                    yield self._proposal(broken, attempt, self.steps[last].revision)
                elif last == at or 2 * len(shown) > len(broken.failures):
                    yield self._proposal(broken, None, step.revision)

    def _running(self, patch: str) -> Version | None:
        version = self.version(patch)
        return version if version and self.bench.share(version) < _BROKEN_SHARE else None

    def _mistake(self, fixed: Failures, *versions: Version | None) -> Version | None:
        """As few changes to today's code as give one of the old wrong results, and no result that it never gave."""
        reference = self.bench.reference
        for version in filter(None, versions):
            shown = [each for each, wrong in fixed.items() if version.failures.get(each) == wrong]
            for samples in (shown[:1], shown[:_WITNESSES], [*version.failures]) if shown else ():
                cut = self.run(spliced(reference, needed(self.bench, reference, version, samples)))
                if cut and shown[0] in cut.failures and _is_part_of(cut, version):
                    return cut
        return None

    def _followed(self, broken: Version, first: int) -> tuple[Version | None, int]:
        """The first fix if it failed, and the step that ended the mistake. An unrelated one is not in `broken`."""
        current, attempt, last = broken, None, first
        for at in range(first, len(self.steps)):
            later = self.version(self.steps[at].after)
            if not (later and (fixed := [each for each in current.failures if each not in later.failures])):
                continue
            tried, last = self.run(spliced(current.code, needed(self.bench, current.code, later, fixed))), at
            if not (tried and tried.failures and _is_part_of(tried, later)):
                break
            current, attempt = tried, attempt or tried
        return (attempt if last > first else None), last

    def _is_one_bug(self, shown: Sequence[Sample], attempt: Version, first: int, last: int) -> bool:
        """Old lines that no longer fit today's code come whole, and may hold an unrelated bug that was fixed later."""
        step, closing = self.steps[first], self.steps[last]
        before, undone = self.version(step.before), self.version(step.undone)
        is_spoiled = before and any(each not in before.failures for each in attempt.failures)
        is_superseded = undone and undone.failures.keys().isdisjoint(shown)
        written, rewritten = changed_lines(step.before, step.after)[1], changed_lines(closing.before, closing.after)[0]
        return bool(is_spoiled or is_superseded or set(written) & set(rewritten))

    def _proposal(self, broken: Version, attempt: Version | None, repair: Revision) -> Proposal:
        failing = [*broken.failures][:_WITNESSES] + ([*attempt.failures][:_WITNESSES] if attempt else [])
        return Proposal(
            broken.code,
            attempt.code if attempt else "",
            origin={"repair_commit": repair.sha} | ({"repair_date": repair.day} if repair.day else {}),
            attempt_origin={"real_stages": ["broken", "attempt", "fixed"]},
            inputs=[each.args for each in failing],
            is_known_bug=True,
        )


def _is_part_of(part: Version, whole: Version) -> bool:
    """Half of a rewrite is wrong where the whole of it was right. Another bug may have altered a wrong result."""
    same = sum(whole.failures.get(each) == outcome for each, outcome in part.failures.items())
    return part.failures.keys() <= whole.failures.keys() and 2 * same >= len(part.failures)
