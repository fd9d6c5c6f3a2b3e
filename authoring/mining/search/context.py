"""What every phase of one mechanism's search works with."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from authoring import tuning
from authoring.mining.inputs.pool import Pool
from authoring.mining.search.branch_distance import Probes
from authoring.mining.search.coverage import Explorer
from authoring.mining.search.features import Features
from authoring.mining.search.mutant_loading import all_mutants, sampled_mutants
from authoring.mining.search.mutation_analysis import MutationAnalysis
from authoring.mining.search.tracing import Tracer
from authoring.oracle.reach import Reach
from authoring.oracle.samples import Sample
from authoring.oracle.shared_copy import SharedCopy
from authoring.oracle.units import units_of


class Search:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.space, self.oracle = pool, pool.space, pool.space.oracle
        self.budget, self.random = self.oracle.budget, self.space.random
        self.features = Features()
        self.tracer = Tracer(self.oracle, Probes(self.features), [self.oracle.units])
        self.size = max(1, self.oracle.reference.block_count / tuning.SMALL_PROGRAM_BLOCKS)
        """How many times a small program's allowances the search of the reference gets."""
        if self.oracle.mechanism.program.is_package:
            reached = len(self.oracle.reference.blocks_run(pool.starts))
            self.size = min(max(1, reached / tuning.SMALL_PROGRAM_BLOCKS), tuning.PACKAGE_SIZE)

    @cached_property
    def explored(self) -> Explorer:
        """It follows the right solutions' comparisons too, since those are where they may disagree."""
        starts = [*self.pool.starts, *self.pool.examples]
        explorer = self.explorer(starts, [solution.code for solution in self.oracle.mechanism.right])
        for _ in explorer.inputs(tuning.EXPLORE * self.size):
            pass
        return explorer

    @cached_property
    def mutants(self) -> MutationAnalysis:
        oracle, program = self.oracle, self.oracle.mechanism.program
        if not program.is_package:
            return MutationAnalysis(oracle, oracle.shared, all_mutants(oracle.shared))
        reach = Reach(oracle.reference, [*self.explored.corpus, *self.pool.recorded])
        shared = SharedCopy(oracle.runner, oracle.reference, list(reach.tables))
        count = tuning.PACKAGE_MUTANTS * self.budget.factor
        return MutationAnalysis(oracle, shared, sampled_mutants(shared, reach, program.entry, count, self.random))

    def explorer(self, starts: Iterable[Sample], others: Sequence[str] = ()) -> Explorer:
        """It follows the comparisons of the reference, and of any other programs."""
        programs = [self.oracle.units, *map(units_of, dict.fromkeys(others))]
        return Explorer(
            self.space, Tracer(self.oracle, self.tracer.probes, programs) if others else self.tracer, starts
        )

    def traits(self, sample: Sample) -> int:
        """All the features of an input: its path through the reference, and its kinds of values."""
        if sample.traits is None:
            sample.traits = self.tracer.trace(sample).features
            if self.budget.uses("value-traits"):
                sample.traits |= self.features.of_value(sample.args, self.space.shape, "arguments")
                sample.traits |= self.features.of_value(sample.expected, None, "result")
                self.budget.spend(1, len(sample.frozen))
        return sample.traits

    def can_show(self, sample: Sample) -> bool:
        """Whether it would make a good visible check."""
        return not sample.is_given and self.pool.is_readable(sample) and self.oracle.trusts(sample)
