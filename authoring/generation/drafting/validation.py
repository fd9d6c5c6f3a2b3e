"""The one step that every proposal goes through: run it, cut it down, find it a failed fix, and write it up."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, count, islice
from math import inf
from typing import Any

from authoring.generation.drafting.attempts import Attempt, Attempts
from authoring.generation.drafting.bench import Bench, Version
from authoring.generation.drafting.cutting import mistakes, needed
from authoring.generation.drafting.edit_finding import Staged, Stager
from authoring.generation.drafting.fairness import clues, lacks_examples
from authoring.generation.drafting.overlay import laid_over
from authoring.generation.drafting.proposals import Draft, Proposal
from authoring.generation.drafting.prose import Story
from authoring.mutation.mutants import Mutant
from authoring.oracle.samples import Sample
from authoring.source.module import Module
from authoring.source.renaming import renamed
from authoring.source.text import spliced, syntax_error
from authoring.spec.workspace import slug
from authoring.values.showing import as_python

_ATTEMPTS_TRIED = 10


class Refused(Exception):
    """Why a proposal gives no draft."""


class Validator:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.stager, self.drafts = bench, Stager(bench.mechanism), list[Draft]()
        self.attempts_at = cache(partial(Attempts, bench))
        self.clues = cache(partial(clues, bench))
        self._existing = {each.name: each for each in bench.mechanism.faults}
        self._names = {name.lower() for name in self._existing}
        self.faults = {name: self._known(each.broken) for name, each in self._existing.items()}
        self._attempts = {name: [self._known(each.attempt)] for name, each in self._existing.items() if each.attempt}

    def _known(self, stage: str) -> Version | None:
        return self.bench.run(laid_over(self.bench.reference, stage), may_hang=True)

    def laid_over(self, base: str, patch: str) -> str:
        """Empty if it doesn't compile. A short script calls the entry `solve`, whatever its package does."""
        if syntax_error(patch):
            return ""
        entry = self.bench.mechanism.program.entry
        return laid_over(base, patch if Module(patch).defines(entry) else renamed(patch, {"solve": entry}))

    def _repeats(self, version: Version, others: Collection[Version | None]) -> bool:
        return any(each and self.bench.are_alike(version, each) for each in others)

    def is_new(self, broken: Version) -> bool:
        return not self._repeats(broken, self.faults.values())

    def unused_name(self, stem: str) -> str:
        name = next(each for n in count(1) if (each := f"{stem}-{n}" if n > 1 else stem) not in self._names)
        self._names.add(name)
        return name

    def add(self, proposal: Proposal, most: float = inf) -> None:
        """Add its drafts. Raises `Refused` if it gives none."""
        bench, before = self.bench, len(self.drafts)
        if most < 1:
            raise Refused("there are enough faults without it")
        code = self.laid_over(bench.reference, proposal.patch)
        if not (whole := code and bench.run(code, bench.trusted(proposal.inputs), may_hang=True)):
            raise Refused("it does not load" if code else "it is not valid Python")
        if whole.code == bench.reference or not (whole := bench.searched(whole)).failures:
            raise Refused("no input shows it")
        refusal = None
        for broken in mistakes(bench, whole) if proposal.cut_down else [whole]:
            try:
                self.finish(proposal, broken)
            except Refused as refused:
                refusal = refusal or refused
            if len(self.drafts) - before >= most:
                break
        if refusal and len(self.drafts) == before:
            raise refusal

    def finish(
        self, proposal: Proposal, broken: Version, mutants: Sequence[Mutant] = (), made: Iterable[Attempt] | None = None
    ) -> Draft:
        """The rest of `add`, for a proposer that has run its patch already.

        `mutants` are those that make the patch, and `made` the only attempts that will do, if it has chosen them.
        """
        if proposal.name not in self._existing and not self.is_new(broken):
            raise Refused("it behaves like another fault")
        if not (proposal.is_known_bug or self.clues(broken).is_enough):
            raise Refused("neither the contract nor a check could tell a solver what is right")
        if not (staged := self._staged(broken, proposal)):
            raise Refused("no edit of the reference gives it, or its result depends on chance")
        for attempt, is_own in islice(self._attempts_for(proposal, broken, made), _ATTEMPTS_TRIED):
            is_repeat = self._repeats(attempt.version, self._attempts.get(proposal.name, ()))
            if not is_repeat and (tried := self._staged(attempt.version, proposal)):
                story = Story(
                    self.bench.mechanism, broken.code, attempt.version.code, [staged.code, tried.code], mutants
                )
                draft = self._written_up(proposal, broken, attempt, story, (staged, tried), is_own)
                self.faults[draft.name] = broken
                self._attempts.setdefault(draft.name, []).append(attempt.version)
                self.drafts.append(draft)
                return draft
        raise Refused("no new attempt was found that fixes just some of the inputs that show it")

    def _attempts_for(
        self, proposal: Proposal, broken: Version, made: Iterable[Attempt] | None
    ) -> Iterator[tuple[Attempt, bool]]:
        """Each with whether it is the proposal's own."""
        attempts = self.attempts_at(broken)
        if code := proposal.attempt and self.laid_over(broken.code, proposal.attempt):
            own = attempts.brought(code)
            if own and proposal.cut_down:
                kept = needed(self.bench, broken.code, own.version, [*own.fixed, *(own.unfixed or own.spoiled)])
                own = attempts.brought(spliced(broken.code, kept))
            if own:
                yield own, True
        if not (proposal.name in self._existing and proposal.name in self._attempts):
            if made is None:
                last_resorts = attempts.last_resorts(is_known_bug=proposal.is_known_bug)
                made = chain(attempts.believable(), attempts.poor(), last_resorts)
            yield from ((each, False) for each in made)

    def _staged(self, version: Version, proposal: Proposal) -> Staged | None:
        staged = self.stager.staged(version.code)
        if staged and self.bench.fails_soundly(staged.code, version.failures, is_known_bug=proposal.is_known_bug):
            return staged
        return None

    def _written_up(
        self,
        proposal: Proposal,
        broken: Version,
        attempt: Attempt,
        story: Story,
        stages: Sequence[Staged],
        is_own: bool,
    ) -> Draft:
        bench, fix, (staged, tried), told = self.bench, attempt.version, stages, self.clues(broken)
        shown, wrong = attempt.fixed or attempt.unfixed, attempt.unfixed or attempt.spoiled
        witness, counter = (bench.small_example(each, broken, fix) for each in (shown, wrong))
        reported, left, share = bench.evidence(broken, witness), bench.evidence(fix, counter), bench.share(broken)
        failures = [reported, *(bench.evidence(broken, each) for each in (*attempt.fixed, *attempt.unfixed))]
        before, helps = bench.evidence(broken, counter), bool(attempt.fixed)
        kinds = {"the reported input": (witness, shown), "a similar input": (counter, wrong)}
        kinds |= {f"failing input {n}": (each, []) for n, each in enumerate(told.samples, 1) if not each.is_given}
        own_prose = {key: text for key, text in proposal.prose.items() if is_own or key != "failed_approach"}
        fault: dict[str, Any] = {
            **story.of_fault(failures),
            "failed_approach": story.of_attempt(left, before, helps=helps, breaks=not attempt.unfixed),
            **{key: text for key, text in own_prose.items() if key == "repair" or not story.leaks(text)},
            "broken": staged.spec,
            "attempt": tried.spec,
            **own_examples(bench, kinds),
            **({"needs_checks": True} if told.needs_checks or lacks_examples(bench, shown, attempt.unfixed) else {}),
            **({} if proposal.is_known_bug else {"machine_made": True}),
            **proposal.origin,
            **(proposal.attempt_origin if is_own else {}),
        }
        name = proposal.name
        if name not in self._existing:
            name, fault["title"] = self.unused_name(slug(name) or story.name()), self._unused_title(fault["title"])
        return Draft(name, fault, staged.line, staged.code, tried.code, reported, left, helps, share, proposal, is_own)

    def _unused_title(self, stem: str) -> str:
        titles = {*(each.title for each in self._existing.values()), *(each.fault["title"] for each in self.drafts)}
        return next(each for n in count(1) if (each := f"{stem} ({n})" if n > 1 else stem) not in titles)


def own_examples(bench: Bench, kinds: Mapping[str, tuple[Sample, Collection[Sample]]]) -> dict[str, Any]:
    """By label, one input of a kind that the fault needs, and all that are known. Mining may not find a rare kind."""
    rare = {sample: label for label, (sample, known) in kinds.items() if bench.ordinary.isdisjoint(known)}
    is_json = bench.oracle.convention.values == "json"
    examples = [
        {"label": label, "args": sample.args if is_json else as_python(sample.args, exact=True)}
        for sample, label in rare.items()
    ]
    return {"examples": examples} if examples else {}
