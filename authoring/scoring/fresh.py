"""Hidden checks that no record holds, from the mechanism itself."""

from authoring.cases.harness import hidden_rows
from authoring.cases.records import Record
from authoring.errors import bad_input
from authoring.running.jobs import run_job
from authoring.scoring.judging import Harness
from authoring.source.formatting import formatted
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace


class FreshChecks:
    """Draws once for each mechanism, however many of its cases are scored."""

    def __init__(self, workspace: Workspace, count: int, seed: int) -> None:
        self.workspace, self.count, self.seed = workspace, count, seed
        self._drawn: dict[str, tuple[str, list[dict[str, str]]]] = {}

    def added_to(self, harness: Harness, record: Record) -> Harness:
        name = str(record["provenance"].get("mechanism"))
        if name not in self._drawn:
            mechanism = load_mechanism(self.workspace, *self.workspace.select([name]))
            # Spares, for those that a case's harness already has.
            checks = run_job("authoring.mining.fresh:fresh_checks", mechanism, self.count + 500, self.seed)
            self._drawn[name] = formatted(mechanism.reference), hidden_rows(checks)
        reference, rows = self._drawn[name]
        if reference not in record["implementations"]["fixed"]["source"]:
            raise bad_input(f"the reference of {name} has changed since {record['id']} was emitted; emit it again")
        known = set(harness.args)
        return harness.extended([row for row in rows if row["args"] not in known][: self.count])
