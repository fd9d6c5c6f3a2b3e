"""Every input that a mechanism has saved, with its result: what a package must still give for the mechanism to hold."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from authoring.mining.fixtures.format import Fixtures
from authoring.spec.mechanism import Mechanism
from authoring.values.convention import Convention


class Answers(NamedTuple):
    convention: Convention
    inputs: list[list[Any]]
    expected: list[Any]

    @classmethod
    def of(cls, mechanism: Mechanism, fixtures: Fixtures | None) -> "Answers":
        pairs = [(each.args, each.expected) for each in mechanism.examples if each.has_expected and not fixtures]
        if fixtures:
            pairs += [(row["args"], row["expected"]) for row in fixtures.hidden]
            sections = fixtures.faults.values()
            pairs += [(each.args, each.expected) for section in sections for each in (*section.given, *section.inputs)]
        return cls(mechanism.convention, [args for args, _ in pairs], [expected for _, expected in pairs])

    def difference(self, results: Sequence[Any]) -> str:
        """The first of a package's results that is not the saved one, in words."""
        words = self.convention
        for args, expected, actual in zip(self.inputs, self.expected, results):
            if not self.convention.equal(actual, expected):
                return f"for {words.brief_input(args)} it gives {words.brief(actual)}, not {words.brief(expected)}"
        return "" if len(results) == len(self.inputs) else "it no longer runs"
