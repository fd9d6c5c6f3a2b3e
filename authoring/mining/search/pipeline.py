"""The whole search for one mechanism. It runs in a worker."""

from dataclasses import replace
from functools import partial

from authoring import tuning
from authoring.mining.fixtures.bit_sets import Numbering, bit_set, bits
from authoring.mining.fixtures.format import NEWEST_FORMAT, FaultFixtures, Fixtures, Row
from authoring.mining.inputs import hypothesis_adapter
from authoring.mining.inputs.pool import draw_pool
from authoring.mining.search.context import Search
from authoring.mining.search.fault import search_fault
from authoring.mining.search.rating import Rating
from authoring.mining.search.reference import search_reference
from authoring.oracle.budget import Budget
from authoring.oracle.oracle import Oracle
from authoring.oracle.samples import Sample
from authoring.spec.mechanism import Fault, Mechanism
from authoring.values.convention import Convention
from authoring.version import __version__

_CHOICES = Convention("python")

before_forks = hypothesis_adapter.prepare


def mine_mechanism(
    mechanism: Mechanism,
    seed: int,
    budget: int,
    drafts: bool,
    saved: Fixtures | None = None,
    without: frozenset[tuning.Heuristic] = frozenset(),
) -> tuple[Fixtures, list[str]]:
    """The fixtures, and a line about each phase. What still holds of `saved` is kept, with the same result."""
    oracle = Oracle(mechanism, Budget(budget, without))
    return oracle.runner.watchdog.isolated(partial(_mine, oracle, seed, drafts, saved))


def _mine(oracle: Oracle, seed: int, drafts: bool, saved: Fixtures | None) -> tuple[Fixtures, list[str]]:
    mechanism, budget, isolated = oracle.mechanism, oracle.budget, oracle.runner.watchdog.isolated
    with budget.phase("draw") as found:
        oracle.load()
        search = Search(draw_pool(oracle, seed, mechanism.examples))
        found |= {"draws": search.pool.drawn, "usable": len(search.pool.draws)}
    with budget.phase("make mutants") as found:
        found["mutants"] = len(search.mutants.entries)
    # Each search runs in a fork, so that a crash replays little, and no search leaves a trace for the next.
    if saved and _still_holds(saved, search, seed):
        shared = saved
        budget.log.append("the search of the reference is up to date")
    else:
        saved, (shared, budget.log) = None, isolated(lambda: (_shared_fixtures(search, seed), budget.log))
    hidden, rating = _adopted(search, shared)
    faults = {}
    for fault in mechanism.active_faults(drafts):
        if saved and (section := _saved_section(saved, mechanism, fault)):
            faults[fault.name] = section
            budget.log.append(f"{fault.name}: up to date")
        else:
            search.random.seed(f"{seed} {fault.fingerprint}")
            work = partial(search_fault, search, fault, hidden, rating)
            faults[fault.name], budget.log = isolated(lambda work=work: (work(), budget.log))  # type: ignore[misc]
    return replace(shared, faults=faults), budget.log


def _miner(oracle: Oracle) -> str:
    """The faults' examples can declare exceptions, which the mechanism's fingerprint doesn't cover."""
    return " ".join([__version__, *sorted(oracle.named_exceptions)])


def _still_holds(saved: Fixtures, search: Search, seed: int) -> bool:
    oracle, mutants = search.oracle, search.mutants
    return (
        not saved.shared_staleness(oracle.mechanism)
        and (saved.seed, saved.budget, saved.miner) == (seed, oracle.budget.factor, _miner(oracle))
        and all(row.get("number") in range(len(mutants.entries)) for row in saved.mutants)
        and all(row == mutants.describe(row["number"]) for row in saved.mutants)
    )


def _saved_section(saved: Fixtures, mechanism: Mechanism, fault: Fault) -> FaultFixtures | None:
    """A combined fault's search also uses its parts' attempts and examples."""
    parts = [each for each in mechanism.faults if each.name in fault.parts]
    section = saved.of(fault)
    return section if section and not section.problem and all(map(saved.of, parts)) else None


def _shared_fixtures(search: Search, seed: int) -> Fixtures:
    oracle, mechanism, found = search.oracle, search.oracle.mechanism, search_reference(search)
    scored, rated = Numbering(found.rating.scored), {each.text for each in found.rating.rated}

    def row(sample: Sample) -> Row:
        kills = (
            {"kills": f"{scored.packed(search.mutants.kills(sample, scored.universe)):x}"}
            if sample.text in rated
            else {}
        )
        choices = {} if search.space.by_value(sample) else {"choices": _CHOICES.encode(sample.choices or [])}
        return {"args": sample.args, "expected": sample.expected, **kills, **choices}

    return Fixtures(
        fingerprint=mechanism.fingerprint,
        seed=seed,
        budget=oracle.budget.factor,
        faults={},
        hidden=list(map(row, found.hidden)),
        mutants=list(map(search.mutants.describe, bits(found.rating.scored))),
        undistinguished=list(map(search.mutants.describe, bits(found.undistinguished))),
        notes=found.notes,
        solutions=mechanism.solutions_fingerprint,
        miner=_miner(oracle),
        format=1 if mechanism.convention.has_short_script else NEWEST_FORMAT,
        rounding=mechanism.convention.needed_for(each.expected for each in found.hidden).rounding,
    )


def _adopted(search: Search, shared: Fixtures) -> tuple[list[Sample], Rating]:
    """The stored inputs as samples, so that a fault's search goes the same way whenever they were found."""
    scored, hidden, rated = Numbering(bit_set(row["number"] for row in shared.mutants)), [], []
    for row in shared.hidden:
        if sample := search.space.adopted(search.oracle.sample(row["args"])):
            sample.is_examined = True
            sample.choices = sample.choices or _CHOICES.decode(row.get("choices"), {})
            hidden.append(sample)
            if "kills" in row:
                sample.kills, sample.tested = scored.unpacked(int(row["kills"], 16)), scored.universe
                rated.append(sample)
    # Once here, rather than in each fault's fork.
    showable = [sample for sample in hidden if sample.can_be_shown]
    for sample in rated:
        search.traits(sample)
    return showable, Rating(scored.universe, rated)
