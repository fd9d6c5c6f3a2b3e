"""Make one mechanism's cases, running every script. It runs in a worker and touches no file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from authoring.cases import describing, scripts
from authoring.cases.case import Case
from authoring.cases.harness import SharedHarness, harness, hidden_rows, part_checks, saved_answers
from authoring.cases.records import Record, sealed
from authoring.cases.soundness import Unsound, require_sound, require_true_answers, run_variants, verification
from authoring.cases.store import BuiltCase
from authoring.cases.variants import plan_variants, shortfall
from authoring.errors import Problem
from authoring.mining.fixtures.format import FaultFixtures, Fixtures
from authoring.sandbox.runs import Run
from authoring.source.formatting import formatted
from authoring.spec.mechanism import STAGES, Fault, Mechanism
from authoring.values import sha256, to_json
from authoring.values.convention import Convention


class _Rewrite(Exception):
    """Running a script showed that all of the fault's scripts need other options."""

    def __init__(self, options: scripts.Options) -> None:
        self.options = options


def before_forks() -> None:
    """The worker calls this once, and then forks for each mechanism."""
    scripts.warm_up()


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
    # Drafts have a file of their own, so that trying one changes no published digest.
    in_order = sorted(families, key=lambda family: family.fault.fingerprint)
    hidden = {
        is_draft: SharedHarness(
            mechanism, (row for each in in_order if each.fault.draft == is_draft for row in each.hidden)
        )
        for is_draft in {family.fault.draft for family in families}
    }
    return [result for each in families for result in each.cases(ids[each.fault.name], hidden[each.fault.draft])]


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
        saved = saved_answers(mechanism, fixtures, fault, section)
        self.hidden = hidden_rows(saved)
        convention = mechanism.convention.needed_for(expected for _, expected in saved)
        self.convention = _without_unused_keywords(convention, [args for args, _ in saved])
        self.variants = plan_variants(fault, section, seed, as_stated=not (convention.observe or convention.rounding))
        self.difficulty = describing.difficulty(fault, formatted(fault.broken), formatted(mechanism.reference))

    def cases(self, ids: Sequence[str], hidden: SharedHarness) -> list[BuiltCase | Problem]:
        code_and_checks = [self.fault.broken, self.fault.attempt, *(variant.checks for variant in self.variants)]
        options = scripts.Options(
            guarded=any(fixture.hangs for variant in self.variants for fixture in variant.fixtures),
            beyond_ascii=not to_json(code_and_checks).isascii(),
            restores_state=not self.convention.has_short_script,
        )
        while True:
            try:
                return list(self._cases(ids, hidden, options))
            except _Rewrite as needed:
                options = needed.options

    def _cases(
        self, ids: Sequence[str], hidden: SharedHarness, options: scripts.Options
    ) -> Iterator[BuiltCase | Problem]:
        mechanism, fault = self.mechanism, self.fault
        name, place = f"{mechanism.name}/{fault.name}", (mechanism.spec_path, fault.line)
        if note := shortfall(fault, self.variants):
            yield Problem(f"{name}: {note}", *place, "notice")
        table = [variant.checks for variant in self.variants]
        texts = scripts.Scripts(mechanism, fault, table, self.convention, options)
        all_sources = self._sources(texts)
        all_runs = run_variants(mechanism, all_sources)
        self._require_enough_options(texts, all_runs)
        for number, (case_id, variant, sources) in enumerate(zip(ids, self.variants, all_sources), 1):
            try:
                runs = {stage: verification(stage, run) for stage, run in all_runs[number - 1].items()}
                require_sound(fault, self.convention, runs)
            except Unsound as reason:
                yield Problem(f"{name} case {number:02} was not written: {reason}", *place, "failure")
                continue
            checks = harness(variant.checks, texts.accept, mechanism.steps, self.convention, self.parts)
            shared = hidden.places(self.hidden, checks["visible"])
            for stage, source in sources.items():
                start = source.index(texts.code[stage])
                shared[f"implementations.{stage}.code"] = {"characters": [start, start + len(texts.code[stage])]}
            record = self._record(case_id, number, texts, sources, runs) | {"harness": checks, "shared": shared}
            yield BuiltCase(Case(sealed(record)), hidden.file)

    def _sources(self, texts: scripts.Scripts) -> list[dict[str, str]]:
        return [{stage: texts.text(stage, index + 1) for stage in STAGES} for index in range(len(self.variants))]

    def _require_enough_options(self, texts: scripts.Scripts, all_runs: list[dict[str, Run]]) -> None:
        printed = _printed(all_runs)
        if not texts.options.beyond_ascii and not all(output.isascii() for output in printed):
            raise _Rewrite(texts.options._replace(beyond_ascii=True))
        restoring = texts.restoring_state
        if restoring and _printed(run_variants(self.mechanism, self._sources(restoring))) != printed:
            raise _Rewrite(restoring.options)

    def _record(self, case_id: str, number: int, texts: scripts.Scripts, sources: dict[str, str], runs: Any) -> Record:
        mechanism, fault, variant = self.mechanism, self.fault, self.variants[number - 1]
        optional = {
            "convention": not self.convention.is_plain and self.convention.to_json(),
            "accept": texts.accept,
            "steps": texts.options.guarded and mechanism.steps,
            "needs_checks": fault.needs_checks,
        }
        return {
            "id": case_id,
            "title": f"{mechanism.title}: {fault.title} \u00b7 case {number:02}",
            "category": mechanism.category,
            "abstract": fault.abstract,
            "contract": mechanism.contract,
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
            "difficulty": self.difficulty,
            **{key: value for key, value in optional.items() if value},
            "provenance": describing.provenance(mechanism, fault, self.seed, self.generated_at),
            "implementations": {stage: {"sha256": sha256(text), "source": text} for stage, text in sources.items()},
            "verification": runs,
        }


def _printed(all_runs: list[dict[str, Run]]) -> list[bytearray]:
    return [run.stdout for runs in all_runs for run in runs.values()]


def _without_unused_keywords(convention: Convention, inputs: Sequence[list[Any]]) -> Convention:
    """A keyword-only parameter that no input covers is no reason for a longer script."""
    if convention.class_name or any(len(args) > convention.positional for args in inputs):
        return convention
    return replace(convention, positional=0, keywords=())
