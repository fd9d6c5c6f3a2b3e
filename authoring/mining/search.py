"""The whole search for one mechanism. It runs in a worker."""

from functools import partial

from authoring.errors import AuthoringError
from authoring.mining.fixtures import CLASSES, FaultFixtures, Fixtures
from authoring.mining.hunting import Hunt, explored_and_hunted
from authoring.mining.killing import bits
from authoring.mining.lab import RUNAWAY, decode
from authoring.mining.pool import Pool
from authoring.mining.samples import Sample
from authoring.mining.separating import Separation
from authoring.mining.stability import instability
from authoring.mining.strengthening import Strengthening
from authoring.mining.subject import Subject
from authoring.source.formatting import formatted
from authoring.spec.mechanism import VARIANTS, Fault, Mechanism


def mine_mechanism(mechanism: Mechanism, seed: int, budget: int, drafts: bool) -> Fixtures:
    subject = Subject(mechanism)

    def from_the_start() -> Fixtures:
        subject.load()
        pool = Pool.draw(subject, seed)
        return explored_and_hunted(pool, budget, lambda hunted: _with_mutants(pool, hunted, seed, budget, drafts))

    return subject.lab.watchdog.isolated(from_the_start)


def _with_mutants(pool: Pool, hunted: Hunt, seed: int, budget: int, drafts: bool) -> Fixtures:
    subject, mutants = pool.space.subject, hunted.mutants
    mechanism = subject.mechanism
    if problem := _unstable_reference(subject, [*pool.examples, *hunted.hidden]):
        raise subject.failure(problem)
    faults = {}
    for fault in mechanism.active_faults(drafts):
        # Each fault starts from the same state, so adding or changing one leaves the others' fixtures alone.
        faults[fault.name] = subject.lab.watchdog.isolated(partial(_mine_fault, pool, hunted, fault, seed, budget))
    undistinguished = mutants.everything & ~hunted.distinguishable & ~mutants.stopped
    return Fixtures(
        fingerprint=mechanism.fingerprint,
        seed=seed,
        budget=budget,
        faults=faults,
        hidden=[{"args": each.args, "expected": each.expected} for each in _in_order(hunted.hidden)],
        mutants=[mutants.describe(index) for index in bits(hunted.distinguishable)],
        undistinguished=[mutants.describe(index) for index in bits(undistinguished)],
    )


def _in_order(samples: list[Sample]) -> list[Sample]:
    return sorted(samples, key=lambda sample: sample.complexity)


def _unstable_reference(subject: Subject, samples: list[Sample]) -> str | None:
    for sample in samples:
        subject.require_own_answer_accepted(sample)
    seen = [(sample.args, sample.expected) for sample in _in_order(samples)]
    problem = instability(subject.code, subject.mechanism.steps, seen)
    return problem and f"the reference's result {problem}"


def _mine_fault(pool: Pool, hunted: Hunt, fault: Fault, seed: int, budget: int) -> FaultFixtures:
    subject = pool.space.subject
    pool.space.random.seed(f"{seed} {fault.fingerprint}")
    separation = Separation(pool, formatted(fault.broken), formatted(fault.attempt))
    examples = subject.examples(fault.examples)
    imported = {repr(check.args): check.args for variant in fault.published or () for check in variant}
    given = [*examples, *(subject.given(args, fault.line) for args in imported.values())]
    try:
        for sample, line in zip(given, [*(each.line for each in fault.examples), *[fault.line] * len(imported)]):
            separation.classify_given(sample, line)
    except AuthoringError as error:
        return FaultFixtures(fault.fingerprint, problem=error.problems[0].message)
    separation.separate([*hunted.samples, *pool.draws], budget)
    if missing := separation.missing():
        return FaultFixtures(fault.fingerprint, problem=_cannot_tell(missing, separation, budget))
    separation.seek_every_class(budget)
    places = fault.checks - len(examples)
    separation.fill(places + VARIANTS)
    strengthening = Strengthening(separation, hunted, examples, budget)
    kept = _in_order(strengthening.kept(places))
    if problem := _unstable_reference(subject, [*given, *kept]) or _unstable_stage(separation, [*given, *kept]):
        return FaultFixtures(fault.fingerprint, problem=problem)
    fixtures = strengthening.finished([*given, *kept])
    inputs = sorted(fixtures[len(given) :], key=lambda fixture: CLASSES.index(fixture.exposes))
    return FaultFixtures(fault.fingerprint, fixtures[: len(given)], inputs)


def _unstable_stage(separation: Separation, samples: list[Sample]) -> str | None:
    for index, title in enumerate(("`broken`", "the attempt")):
        raws = [(each.args, verdict.raws[index]) for each in samples if (verdict := separation.verdicts[each])]
        seen = [(args, decode(raw)) for args, raw in raws if raw != RUNAWAY]
        if problem := instability(separation.codes[index], separation.subject.mechanism.steps, seen):
            return f"the result of {title} {problem}"
    return None


def _cannot_tell(missing: str, separation: Separation, budget: int) -> str:
    mechanism = separation.subject.mechanism
    if separation.is_exhausted:
        stage = "`broken`" if separation.programs[0].is_exhausted else "the attempt"
        return (
            f"cannot tell {missing}, because {stage} keeps crashing or running out of time or memory, and such inputs "
            "are not used. If it loops while its data grows, a lower `steps:` cuts it off in time"
        )
    tried = f"{len(separation.verdicts):,} inputs"
    if mechanism.has_valid:
        tried += ", drawn from `inputs` and then varied under `valid`"
        advice = "widen `inputs` and `valid`"
    else:
        tried += " drawn from `inputs`"
        advice = "widen `inputs`, define `valid` so that the search can go beyond the draws"
    if separation.unusable:
        tried += (
            f" ({separation.unusable:,} were not used, because a stage came near a limit on steps, depth, time, "
            "memory or size; `steps:` raises the first)"
        )
    return (
        f"cannot tell {missing} in {tried}. If they do differ, add an example that shows it, {advice}, "
        f"or search longer with --budget {budget * 10}. If they don't, change the code"
    )
