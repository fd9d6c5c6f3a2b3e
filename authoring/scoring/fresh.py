"""Hidden checks that no record holds, from the mechanism itself."""

from authoring.cases.case import Case
from authoring.cases.harness import hidden_rows
from authoring.errors import bad_input
from authoring.sandbox.jobs import run_job
from authoring.scoring.cases import harness_of
from authoring.scoring.harness import Harness
from authoring.source.formatting import formatted
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

_SPARES = 500  # for those that a harness already has


class FreshChecks:
    """Draws once for each mechanism, however many of its cases are scored."""

    def __init__(self, workspace: Workspace, count: int, seed: int, *, sandbox: bool) -> None:
        self.workspace, self.count, self.seed, self.sandbox = workspace, count, seed, sandbox
        self._drawn: dict[tuple[object, ...], list[dict[str, str]]] = {}

    def added_to(self, case: Case) -> Harness:
        harness = harness_of(case)
        key = case.provenance.mechanism, harness.fixed, harness.convention
        if key not in self._drawn:
            self._drawn[key] = self._draw(case)
        known = set(harness.args)
        return harness.extended([row for row in self._drawn[key] if row["args"] not in known][: self.count])

    def _draw(self, case: Case) -> list[dict[str, str]]:
        mechanism = load_mechanism(self.workspace, *self.workspace.select([case.provenance.mechanism]))
        if formatted(mechanism.reference) not in case.stages["fixed"].script or mechanism.convention != case.convention:
            raise bad_input(f"the reference of {mechanism.name} has changed since {case.id} was emitted; emit it again")
        count = self.count + _SPARES
        confined = mechanism.is_foreign and self.sandbox
        return hidden_rows(
            run_job("authoring.mining.search.fresh:fresh_checks", mechanism, count, self.seed, confined=confined)
        )
