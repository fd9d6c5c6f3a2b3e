"""How many wrong programs the visible checks catch and `score` accepts, and how many correct ones it rejects."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, islice, permutations
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from authoring.mining.fixtures.reading import read_fixtures
from authoring.scoring.searching import REWARD_EFFORT
from authoring.spec.mechanism import Mechanism
from authoring.spec.workspace import FIXTURES_FILE
from benchmarks import parallel, suite
from benchmarks.correct_programs import correct_rewrites
from benchmarks.emitted import Emitted, Record, Sample, inputs_of
from benchmarks.held_out import CHANGES
from benchmarks.oracle import mined_inputs
from benchmarks.released import CHECKOUT, COMMIT, unpack_release
from benchmarks.reported_repairs import REPORTED, judge_reported
from benchmarks.set_aside.slips import SLIPS
from benchmarks.tables import Target, conclude, percent, show_table
from benchmarks.timed_mining import mine
from benchmarks.trees import normalised
from benchmarks.trials import Oracle, try_programs
from benchmarks.written_programs import Written, written_programs
from benchmarks.wrong_programs import changed_lines, is_plausible, unseen_mutants

MUTANT, WRITTEN, SIBLING, CORRECT = KINDS = ("mutants", "wrong repairs", "other faults' stages", "correct rewrites")
_NOW = "this checkout"


class Candidate(NamedTuple):
    mechanism: str
    kind: str
    description: str
    sample: Sample | None
    """What is left for `score` to judge. None for a wrong program that every case's checks were seen to catch."""
    caught_visibly: float = 0
    """The share of the cases whose visible checks catch it."""


class Tally(NamedTuple):
    counts: Counter[str]
    mistakes: Counter[str]
    caught_visibly: float

    @property
    def wrong(self) -> int:
        return self.counts[MUTANT] + self.counts[WRITTEN]

    @property
    def accepted(self) -> int:
        return self.mistakes[MUTANT] + self.mistakes[WRITTEN]

    def cells(self) -> list[object]:
        return [percent(self.caught_visibly), *(f"{self.mistakes[kind]} of {self.counts[kind]:,}" for kind in KINDS)]


def main() -> int:
    parser = suite.options(__doc__, suite.TUNING)
    parser.add_argument("--set-aside", action="store_true", help="measure the mechanisms that nothing was tuned on")
    parser.add_argument("--release", action="store_true", help=f"also try the same programs on {COMMIT}'s cases")
    parser.add_argument("--draws", type=int, default=300, help="plain draws in the oracle")
    parser.add_argument("--neighbours", type=int, default=2000, help="neighbours of mined inputs in the oracle")
    parser.add_argument("--other-seeds", type=int, default=2, help="seeds mined for the oracle")
    parser.add_argument("--mistakes", action="store_true", help="show each program that gets a wrong verdict")
    options = parser.parse_args()
    names = list(suite.SET_ASIDE) if options.set_aside else options.names
    with suite.scratch() as folder:
        sources = {COMMIT: unpack_release(folder / "release")} if options.release else {}
        versions = {
            title: Emitted(suite.workspace(folder / title, names), options.jobs, source)
            for title, source in (sources | {_NOW: CHECKOUT}).items()
        }
        made = parallel.each(partial(_candidates, options, versions), names, options.jobs)
        totals = {
            title: _report(title, emitted, [one for each in made for one in each[title]], options.mistakes)
            for title, emitted in versions.items()
        }
        targets = _targets(totals[_NOW], sum(bool(each[_NOW]) for each in made), len(names))
        if REPORTED.exists() and names == suite.TUNING:
            targets.append(judge_reported(folder / "catalogue", options.jobs))
    return conclude(targets)


def _candidates(options: argparse.Namespace, versions: dict[str, Emitted], name: str) -> dict[str, list[Candidate]]:
    """For each version, the same programs."""
    mechanism, written = suite.load(versions[_NOW].root, name), written_programs(name)
    cases = {title: emitted.records(name) for title, emitted in versions.items()}
    inputs = _oracle(options, mechanism, [emitted.root for emitted in versions.values()])
    programs = _suspects(mechanism, written)
    suites = [
        inputs_of(record, *kinds)
        for records in cases.values()
        for kinds in (["visible"], ["visible", "hidden"])
        for record in records
    ]
    found = try_programs(mechanism, list(programs), inputs._replace(guesses=written.witnesses), suites)
    candidates = {title: [*_to_score(mechanism, written.correct, records)] for title, records in cases.items()}
    for (code, what), wrong in zip(programs.items(), found):
        if wrong and (code in written.wrong or is_plausible(wrong)):
            kind, caught = WRITTEN if code in written.wrong else MUTANT, iter(wrong.caught)
            description = f"{what}\n    wrong for {wrong.witness}"
            for title, records in cases.items():
                visibly, at_all = ([*islice(caught, len(records))] for _ in range(2))
                passed = ((record["id"], code) for record, is_caught in zip(records, at_all) if not is_caught)
                if records:
                    candidates[title].append(Candidate(name, kind, description, next(passed, None), mean(visibly)))
    return candidates


def _suspects(mechanism: Mechanism, written: Written) -> dict[str, str]:
    """Each program's code and description. A model writes in its own style, so slips are also made in the rewrites."""
    is_set_aside, found = mechanism.name in suite.SET_ASIDE, {}
    for right in (mechanism.reference, *written.correct) if is_set_aside else [mechanism.reference]:
        for code, operator in unseen_mutants(right, SLIPS if is_set_aside else CHANGES).items():
            found[code] = f"{operator}\n{changed_lines(normalised(right), code)}"
    return found | written.wrong


def _oracle(options: argparse.Namespace, mechanism: Mechanism, roots: Sequence[Path]) -> Oracle:
    mined = [read_fixtures(root / "mechanisms" / mechanism.name / FIXTURES_FILE) for root in roots]
    mined += [mine(mechanism, 2 + index)[0] for index in range(options.other_seeds)]
    known = [text for fixtures in mined if fixtures for text in mined_inputs(fixtures)]
    return Oracle(known, draws=options.draws, neighbours=options.neighbours)


def _to_score(mechanism: Mechanism, independent: Sequence[str], records: Sequence[Record]) -> Iterator[Candidate]:
    """The correct rewrites, for which the cases take turns, and each fault's wrong stages as repairs of the others."""
    if mechanism.convention.has_short_script:
        for (code, what), record in zip(correct_rewrites(mechanism.reference, independent).items(), cycle(records)):
            yield Candidate(mechanism.name, CORRECT, f"{what}\n{code}", (record["id"], code))
    for record, other in permutations({record["family"]: record for record in records}.values(), 2):
        for stage in ("broken", "attempt"):
            sample = record["id"], other["implementations"][stage]["source"]
            yield Candidate(mechanism.name, SIBLING, f"{other['family']}'s {stage}", sample)


def _is_mechanical(candidate: Candidate) -> bool:
    return candidate.kind == CORRECT and not candidate.description.startswith("another algorithm")


def _report(title: str, emitted: Emitted, candidates: list[Candidate], shows_mistakes: bool) -> Tally:
    scored = [each for each in candidates if each.sample]
    scored.sort(key=_is_mechanical)
    # There are hundreds of mechanical rewrites, each much like the next, so each gets the shorter search.
    shorter = ["--search", REWARD_EFFORT] if title == _NOW else []
    repaired = emitted.are_repaired([each.sample for each in scored if not _is_mechanical(each)])
    repaired += emitted.are_repaired([each.sample for each in scored if _is_mechanical(each)], *shorter)
    mistakes = [each for each, is_repaired in zip(scored, repaired) if is_repaired != (each.kind == CORRECT)]
    for each in mistakes if shows_mistakes else ():
        print(f"[{title}, {each.mechanism}, {each.sample[0]}, {each.kind}] {each.description}\n")

    def tally(*names: str) -> Tally:
        own, mistaken = ([each for each in group if each.mechanism in names] for group in (candidates, mistakes))
        shares = [each.caught_visibly for each in own if each.kind in (MUTANT, WRITTEN)]
        return Tally(*(Counter(each.kind for each in group) for group in (own, mistaken)), mean(shares or [0]))

    names = list(dict.fromkeys(each.mechanism for each in candidates))
    rows = {name: tally(name) for name in names} | {"all": tally(*names)}
    columns = [f"{kind} {'rejected' if kind == CORRECT else 'accepted'}" for kind in KINDS]
    show_table([title, "caught by visible checks", *columns], [[name, *each.cells()] for name, each in rows.items()])
    unstopped = sum(each.kind in (MUTANT, WRITTEN) for each in scored)
    print(f"{unstopped} of the {rows['all'].wrong:,} wrong programs pass the stored checks of some case.\n")
    return rows["all"]


def _targets(total: Tally, emitted: int, mechanisms: int) -> list[Target]:
    caught, accepted = total.caught_visibly, total.accepted / max(1, total.wrong)
    return [
        Target("mechanisms with cases", str(mechanisms), str(emitted), emitted == mechanisms),
        Target("wrong programs caught by visible checks", ">= 97%", percent(caught), caught >= 0.97),
        Target("wrong programs accepted", "<= 0.3%", f"{accepted:.2%}", accepted <= 0.003),
        Target(f"{SIBLING} accepted", "0", str(total.mistakes[SIBLING]), not total.mistakes[SIBLING]),
        Target(f"{CORRECT} rejected", "0", str(total.mistakes[CORRECT]), not total.mistakes[CORRECT]),
    ]


if __name__ == "__main__":
    sys.exit(main())
