"""Make one mechanism's cases, running every script. It runs in a worker and touches no file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from authoring.cases import describing, scripts
from authoring.cases.case import Case
from authoring.cases.failed_attempts import showing_failed_attempt
from authoring.cases.harness import SharedHarness, harness, hidden_rows, part_checks, saved_answers
from authoring.cases.lifting import script_programs
from authoring.cases.project_fields import ProjectFields
from authoring.cases.records import Record, sealed
from authoring.cases.soundness import (
    Unsound,
    require_sound,
    require_storable,
    require_true_answers,
    run_variants,
    verification,
)
from authoring.cases.store import BuiltCase
from authoring.cases.variants import plan_variants, shortfall
from authoring.errors import Problem
from authoring.mining.fixtures.format import FaultFixtures, Fixtures
from authoring.sandbox.runs import Run
from authoring.source.formatting import formatted
from authoring.source.program import Program
from authoring.spec.mechanism import STAGES, Fault, Mechanism
from authoring.values import sha256, to_json
from authoring.values.convention import Convention

_SHARED_STATE = re.compile(r"\b([gs]etcontext|random|setrecursionlimit)\b")


class _Trial(NamedTuple):
    """A fault's scripts and their runs, by variant and then by stage."""

    options: scripts.Options
    sources: list[dict[str, str]]
    runs: list[dict[str, Run]]

    @property
    def printed(self) -> list[bytearray]:
        return [run.stdout for runs in self.runs for run in runs.values()]


def before_forks() -> None:
    """The worker calls this once, and then forks for each mechanism."""
    scripts.warm_up()
    formatted("def solve(): pass\n")  # loading black costs more than building a small mechanism's cases


def build_cases(
    mechanism: Mechanism, fixtures: Fixtures, ids: Mapping[str, Sequence[str]], seed: int, generated_at: str
) -> list[BuiltCase | Problem]:
    """The cases of each fault that `ids` names, or why there are none."""
    families = [
        _Family(mechanism, fault, fixtures, section, seed, generated_at)
        for fault in mechanism.faults
        if fault.name in ids and (section := fixtures.of(fault)) and not section.problem
    ]
    try:
        if families:
            require_true_answers(mechanism, [row for family in families for row in family.hidden])
    except Unsound as reason:
        return [Problem(f"{mechanism.name}: no case was written: {reason}", mechanism.spec_path, kind="failure")]
    results: list[BuiltCase | Problem] = []
    # Drafts share a file of their own, so that trying one changes no published digest.
    for is_draft in {family.fault.draft for family in families}:
        alike = [family for family in families if family.fault.draft == is_draft]
        rows = (row for family in sorted(alike, key=lambda each: each.fault.fingerprint) for row in family.rows)
        shared = SharedHarness(mechanism, rows)
        results += [result for family in alike for result in family.cases(ids[family.fault.name], shared)]
    return results


class _Family:
    def __init__(
        self,
        mechanism: Mechanism,
        fault: Fault,
        fixtures: Fixtures,
        section: FaultFixtures,
        seed: int,
        generated_at: str,
    ) -> None:
        self.mechanism, self.fault, self.fixtures = mechanism, fault, fixtures
        self.seed, self.generated_at = seed, generated_at
        self.parts = part_checks(fault, section)
        showing = showing_failed_attempt(mechanism, fault, fixtures)
        self.saved = saved_answers(mechanism, fixtures, fault, section)
        self.saved += [(each.args, each.expected) for each in showing]
        self.hidden = hidden_rows(self.saved)
        convention = mechanism.convention.needed_for(expected for _, expected in self.saved)
        self.convention = _without_unused_keywords(convention, [args for args, _ in self.saved])
        as_stated = not (convention.observe or convention.rounding)
        self.variants = plan_variants(fault, section, seed, as_stated=as_stated, one_of=showing)
        self.accept = formatted(mechanism.accept) if mechanism.accept else None

    @property
    def rows(self) -> list[dict[str, str]]:
        """Its hidden and visible checks. An example may state its result otherwise than the reference does."""
        visible = (check for variant in self.variants for check in variant.checks)
        return [*self.hidden, *({"args": to_json(each.args), "expected": to_json(each.expected)} for each in visible)]

    @cached_property
    def programs(self) -> dict[str, Program]:
        """What the scripts hold."""
        visible = [(check.args, check.expected) for variant in self.variants for check in variant.checks]
        return script_programs(self.mechanism, self.fault, [*visible, *self.saved], len(visible))

    def cases(self, ids: Sequence[str], hidden: SharedHarness) -> Iterator[BuiltCase | Problem]:
        mechanism, fault, trial = self.mechanism, self.fault, self._sufficient_trial()
        name, place = f"{mechanism.name}/{fault.name}", (mechanism.spec_path, fault.line)
        if note := shortfall(fault, self.variants):
            yield Problem(f"{name}: {note}", *place, "notice")
        project = ProjectFields(mechanism, fault, self.programs["broken"].is_package) if mechanism.layout else None
        for number, case_id in enumerate(ids, 1):
            try:
                require_storable(trial.sources[number - 1])
                runs = {stage: verification(stage, run) for stage, run in trial.runs[number - 1].items()}
                require_sound(fault, self.convention, runs)
            except Unsound as reason:
                yield Problem(f"{name} case {number:02} was not written: {reason}", *place, "failure")
                continue
            record = self._record(case_id, number, trial, runs, hidden)
            record = project.added_to(record) if project else record
            yield BuiltCase(Case(sealed(record)), hidden.file, project.file if project else None)

    def _sufficient_trial(self) -> _Trial:
        """The shortest scripts that print what the longest would."""
        code = [self.accept or "", *(text for each in self.programs.values() for text in each.files.values())]
        hangs = any(fixture.hangs for variant in self.variants for fixture in variant.fixtures)
        options = scripts.Options(
            steps=self.mechanism.steps if hangs else 0,
            beyond_ascii=not to_json([code, *(variant.checks for variant in self.variants)]).isascii(),
            restores_state=not self.convention.has_short_script or self.programs["broken"].is_package,
        )
        trial = self._trial(options)
        if not options.restores_state and any(map(_SHARED_STATE.search, code)):
            restoring = self._trial(options._replace(restores_state=True))
            trial = trial if restoring.printed == trial.printed else restoring
        if not options.beyond_ascii and not all(output.isascii() for output in trial.printed):
            trial = self._trial(trial.options._replace(beyond_ascii=True))
        return trial

    def _trial(self, options: scripts.Options) -> _Trial:
        table = [variant.checks for variant in self.variants]
        texts = scripts.Scripts(self.programs, self.accept, table, self.convention, options)
        sources = [{stage: texts.text(stage, index + 1) for stage in STAGES} for index in range(len(table))]
        return _Trial(options, sources, run_variants(self.mechanism, sources))

    def _record(self, case_id: str, number: int, trial: _Trial, runs: Any, hidden: SharedHarness) -> Record:
        mechanism, fault, broken = self.mechanism, self.fault, self.programs["broken"]
        variant, sources = self.variants[number - 1], trial.sources[number - 1]
        optional = {
            "convention": not self.convention.is_plain and self.convention.to_json(),
            "requirements": list(broken.requirements),
            "accept": self.accept,
            "steps": trial.options.steps,
            "needs_checks": fault.needs_checks,
            "library": mechanism.program.is_package,
        }
        shared = hidden.places(self.hidden, variant.checks)
        for stage, source in () if broken.is_package else sources.items():
            start = source.index(code := self.programs[stage].code)
            shared[f"implementations.{stage}.code"] = {"characters": [start, start + len(code)]}
        return {
            "id": case_id,
            "title": f"{mechanism.title}: {fault.title} \u00b7 case {number:02}",
            "category": mechanism.category,
            "abstract": fault.abstract,
            "contract": describing.contract(mechanism, broken),
            "contract_signature": mechanism.signature,
            "relevance": mechanism.relevance,
            "root_cause": fault.root_cause,
            "failed_approach": fault.failed_approach,
            "repair": fault.repair,
            "evaluation_group": mechanism.group,
            "family": fault.family,
            "variant": number,
            "variant_policy": describing.VARIANT_POLICY,
            "checks": len(variant.checks),
            "method": describing.method(fault),
            "limitations": describing.limitations(mechanism, fault),
            "verified": True,
            "visibility": "member",
            "repair_access": mechanism.repair_access,
            "mutation": {"killed": variant.kills.bit_count(), "distinguishable": len(self.fixtures.mutants)},
            "difficulty": describing.difficulty(fault, broken.code, self.programs["fixed"].code),
            **{key: value for key, value in optional.items() if value},
            "provenance": describing.provenance(mechanism, fault, broken, self.seed, self.generated_at),
            "implementations": {stage: {"sha256": sha256(text), "source": text} for stage, text in sources.items()},
            "verification": runs,
            "harness": harness(self.accept, mechanism.steps, self.convention, self.parts),
            "shared": shared,
        }


def _without_unused_keywords(convention: Convention, inputs: Sequence[list[Any]]) -> Convention:
    """A keyword-only parameter that no input covers is no reason for a longer script."""
    if convention.class_name or any(len(args) > convention.positional for args in inputs):
        return convention
    return replace(convention, positional=0, keywords=())
