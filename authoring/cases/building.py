"""Make one mechanism's cases, running every script. It runs in a worker and touches no file."""

import json
import platform
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from authoring import limits, runtime
from authoring.cases import scripts
from authoring.cases.harness import harness, hidden_rows
from authoring.cases.records import FORMAT, GENERATOR, RECORD_FILE, Record, record_text, sealed
from authoring.cases.store import BuiltCase
from authoring.cases.variants import Variant, plan_variants, shortfall
from authoring.errors import Problem
from authoring.mining.fixtures import FaultFixtures, Fixtures
from authoring.running.programs import ending, run_script
from authoring.spec.mechanism import STAGES, Fault, Mechanism
from authoring.values import brief, sha256, to_json

_METHOD = "Checks were mined by property-based search, chosen by mutation testing and verified by execution."
_IMPORTED_METHOD = "Checks were kept from a published record and verified by execution."
_VARIANT_POLICY = "A family's five variants have the same code and examples, and differ in their other checks."
_LIMITATIONS = (
    "The case models a single fault, and its results speak only for its checks. It is not a report of a real "
    "incident. Keep all cases of one evaluation_group on the same side of any split, since they share code."
)

scripts.warm_up()


class _Unsound(Exception):
    pass


def build_cases(
    mechanism: Mechanism, fixtures: Fixtures, ids: Mapping[str, Sequence[str]], seed: int, generated_at: str
) -> list[BuiltCase | Problem]:
    """The cases of each fault that `ids` names, or why there are none."""
    return [
        result
        for fault in mechanism.faults
        if fault.name in ids and (section := fixtures.of(fault)) and not section.problem
        for result in _Family(mechanism, fault, fixtures, section, seed, generated_at).cases(ids[fault.name])
    ]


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
        table = [variant.checks for variant in self.variants]
        self.scripts = scripts.Scripts(
            mechanism,
            fault,
            table,
            guarded=any(fixture.hangs for variant in self.variants for fixture in variant.fixtures),
            beyond_ascii=not to_json([table, fault.broken, fault.attempt]).isascii(),
        )
        self.hidden = hidden_rows(
            [(row["args"], row["expected"]) for row in fixtures.hidden]
            + [(fixture.args, fixture.expected) for fixture in (*section.inputs, *section.given)]
        )

    def cases(self, ids: Sequence[str]) -> Iterator[BuiltCase | Problem]:
        place = self.mechanism.spec_path, self.fault.line
        name = f"{self.mechanism.name}/{self.fault.name}"
        if note := shortfall(self.fault, self.variants):
            yield Problem(f"{name}: {note}", *place, "notice")
        for number, (case_id, variant) in enumerate(zip(ids, self.variants), 1):
            sources = {stage: self.scripts.text(stage, number) for stage in STAGES}
            try:
                runs = {stage: self._verification(stage, source) for stage, source in sources.items()}
                self._require_sound(runs)
            except _Unsound as reason:
                yield Problem(f"{name} case {number:02} was not written: {reason}", *place, "failure")
                continue
            record = sealed(self._record(case_id, number, variant, sources, runs))
            files = {
                RECORD_FILE: record_text(record),
                **{f"{stage}.py": text for stage, text in sources.items()},
            }
            yield BuiltCase(self.mechanism.name, self.fault.name, number, case_id, record["sha256"], files)

    def _verification(self, stage: str, source: str) -> dict[str, Any]:
        run = run_script(source, cpu_seconds=4 * limits.cpu_seconds(self.mechanism.steps))
        stdout, stderr = (stream.decode(errors="replace") for stream in (run.stdout, run.stderr))
        try:
            printed = json.loads(stdout)
            observations, passed = printed["observations"], printed["passed"]
        except (ValueError, KeyError, TypeError):
            said = (stderr.strip().rpartition("\n")[2] or stdout)[:200]
            raise _Unsound(f"{stage}.py {ending(run)} without printing one JSON line: {said}") from None
        return {
            "exit_code": run.exit_code,
            "passed": passed,
            "elapsed_ms": round(run.seconds * 1000, 3),
            "observations": observations,
            "stdout": stdout,
            "stderr": stderr,
        }

    def _require_sound(self, runs: dict[str, dict[str, Any]]) -> None:
        advice = "mine-fixtures --afresh" if self.fault.published else "mine-fixtures --force"
        for seen in runs["fixed"]["observations"]:
            if not seen["passed"]:
                raise _Unsound(
                    f"the reference gives {brief(seen['actual'])} for `{seen['check']}`, which expects "
                    f"{brief(seen['expected'])}; `{advice}` replaces the checks"
                )
        advice = advice if self.fault.published else "a higher `checks:`"
        for stage in ("broken", "attempt"):
            if runs[stage]["passed"]:
                raise _Unsound(f"{stage} passes every check; try `{advice}`")
        pairs = zip(runs["broken"]["observations"], runs["attempt"]["observations"])
        if all(runtime.equal(first["actual"], second["actual"]) for first, second in pairs):
            raise _Unsound(f"broken and the attempt give the same results; try `{advice}`")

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
            "harness": harness(variant.checks, self.hidden, self.scripts.accept, mechanism.steps),
        }
