"""Run the probed copies of some programs on an input."""

from collections.abc import Sequence
from contextlib import suppress

from authoring.mining.search.branch_distance import Boundary, Probes, Trace
from authoring.oracle.oracle import Oracle
from authoring.oracle.outcome import Stop
from authoring.oracle.runner import LOAD_ERRORS, Loaded
from authoring.oracle.samples import Sample
from authoring.oracle.units import Unit


class Tracer:
    def __init__(self, oracle: Oracle, probes: Probes, programs: Sequence[Sequence[Unit]]) -> None:
        self.oracle, self.probes = oracle, probes
        self._programs: list[Loaded] = []
        for units in programs:
            codes = [probes.probed(unit)[0] for unit in units]
            with suppress(*LOAD_ERRORS):
                self._programs.append(oracle.runner.load(units, codes, helpers=probes.functions, is_candidate=True))
        sites = [{site for unit in units for site, _ in probes.probed(unit)[1]} for units in programs]
        self.disputed = {
            each for site in set.union(*sites) - set.intersection(*sites) for each in probes.boundaries(site)
        }
        """Boundaries that some of the programs lack."""

    def boundaries_on(self, unit: Unit, line: int) -> list[Boundary]:
        return [each for site, at in self.probes.probed(unit)[1] if at == line for each in self.probes.boundaries(site)]

    def trace(self, sample: Sample) -> Trace:
        runner, probes = self.oracle.runner, self.probes
        probes.trace = Trace()
        for program in self._programs:
            if not program.is_exhausted and runner.run(program, sample.frozen, 4 * sample.steps + 200) is Stop.LIMIT:
                probes.trace = Trace()
            self.oracle.budget.spend(1 / 2, 3 * runner.steps_used)
        probes.trace.features |= probes.features.of_blocks(sample.blocks)
        return probes.trace
