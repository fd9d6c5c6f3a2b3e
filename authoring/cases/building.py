"""Make one mechanism's cases, running every script. It runs in a worker and touches no file."""

import platform
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from authoring.cases import scripts
from authoring.cases.harness import harness, hidden_rows
from authoring.cases.records import FORMAT, GENERATOR, RECORD_FILE, Record, record_text, sealed
from authoring.cases.soundness import Unsound, require_sound, require_true_answers, verification
from authoring.cases.store import BuiltCase
from authoring.cases.variants import Variant, plan_variants, shortfall
from authoring.errors import Problem
from authoring.mining.fixtures import FaultFixtures, Fixtures
from authoring.running.workers import Profile, share_server_with_forks
from authoring.spec.mechanism import STAGES, Fault, Mechanism
from authoring.values import sha256, to_json

_METHOD = "Checks were mined by property-based search, chosen by mutation testing and verified by execution."
_IMPORTED_METHOD = "Checks were kept from a published record and verified by execution."
_VARIANT_POLICY = "A family's five variants have the same code and examples, and differ in their other checks."
_LIMITATIONS = (
    "The case models a single fault, and its results speak only for its checks. It is not a report of a real "
    "incident. Keep all cases of one evaluation_group on the same side of any split, since they share code."
)


class _BeyondAscii(Exception):
    """A stage printed characters that its source lacks, so its script must set its output's encoding."""


def before_forks() -> None:
    """The worker calls this once, and then forks for each mechanism."""
    share_server_with_forks(Profile())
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
    return [result for family in families for result in family.cases(ids[family.fault.name])]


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
        self.variants = plan_variants(fault, section, seed)
        self.hidden = hidden_rows(
            [(row["args"], row["expected"]) for row in fixtures.hidden]
            + [(fixture.args, fixture.expected) for fixture in (*section.inputs, *section.given)]
        )

    def cases(self, ids: Sequence[str]) -> list[BuiltCase | Problem]:
        code_and_checks = [self.fault.broken, self.fault.attempt, *(variant.checks for variant in self.variants)]
        try:
            return list(self._cases(ids, beyond_ascii=not to_json(code_and_checks).isascii()))
        except _BeyondAscii:
            return list(self._cases(ids, beyond_ascii=True))

    def _cases(self, ids: Sequence[str], *, beyond_ascii: bool) -> Iterator[BuiltCase | Problem]:
        mechanism, fault = self.mechanism, self.fault
        name, place = f"{mechanism.name}/{fault.name}", (mechanism.spec_path, fault.line)
        if note := shortfall(fault, self.variants):
            yield Problem(f"{name}: {note}", *place, "notice")
        table = [variant.checks for variant in self.variants]
        guarded = any(fixture.hangs for variant in self.variants for fixture in variant.fixtures)
        texts = scripts.Scripts(mechanism, fault, table, guarded=guarded, beyond_ascii=beyond_ascii)
        for number, (case_id, variant) in enumerate(zip(ids, self.variants), 1):
            sources = {stage: texts.text(stage, number) for stage in STAGES}
            try:
                runs = {stage: verification(mechanism, stage, source) for stage, source in sources.items()}
                require_sound(fault, runs)
            except Unsound as reason:
                yield Problem(f"{name} case {number:02} was not written: {reason}", *place, "failure")
                continue
            if not beyond_ascii and not all(run["stdout"].isascii() for run in runs.values()):
                raise _BeyondAscii
            record = self._record(case_id, number, variant, sources, runs)
            record = sealed(record | {"harness": harness(variant.checks, self.hidden, texts.accept, mechanism.steps)})
            files = {RECORD_FILE: record_text(record), **{f"{stage}.py": text for stage, text in sources.items()}}
            yield BuiltCase(mechanism.name, fault.name, number, case_id, record["sha256"], files)

    def _record(self, case_id: str, number: int, variant: Variant, sources: dict[str, str], runs: Any) -> Record:
        mechanism, fault = self.mechanism, self.fault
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
            "variant_policy": _VARIANT_POLICY,
            "checks": len(variant.checks),
            "method": _IMPORTED_METHOD if fault.published else _METHOD,
            "limitations": f"{mechanism.scope or ''} {_LIMITATIONS}".lstrip(),
            "verified": True,
            "visibility": "member",
            "repair_access": mechanism.repair_access,
            "mutation": {"killed": variant.kills.bit_count(), "distinguishable": len(self.fixtures.mutants)},
            "provenance": {
                "created_by": mechanism.creator,
                "generator": GENERATOR,
                "format": FORMAT,
                "mechanism": mechanism.name,
                "fault": fault.name,
                **({"draft": True} if fault.draft else {}),
                "family": fault.family,
                "seed": self.seed,
                "split": "open-access",
                "license": mechanism.license,
                **({"source": mechanism.source} if mechanism.source else {}),
                "dependencies": "Python standard library",
                "python": platform.python_version(),
                "generated_at": self.generated_at,
            },
            "implementations": {stage: {"sha256": sha256(text), "source": text} for stage, text in sources.items()},
            "verification": runs,
        }
