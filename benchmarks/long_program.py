"""How many programs that are wrong in one token `score` accepts, when the reference has 500 lines."""

import re
import sys
from random import Random

from benchmarks import suite
from benchmarks.emitted import Emitted, inputs_of
from benchmarks.measuring import fm_author
from benchmarks.tables import Target, conclude
from benchmarks.tariffs import write_long_tariff
from benchmarks.trials import Oracle, try_programs

_CHARGES = 40
_OTHER_TOKENS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "+": "-", "-": "+", "*": "+", "//": "%"}
_OTHER_TOKENS |= {"+=": "-=", "-=": "+=", "and": "or", "or": "and", "min": "max", "max": "min"}
_TOKEN = re.compile(r"\w+|[-+*/<>=!]+")


def main() -> int:
    parser = suite.options(__doc__)
    parser.add_argument("--programs", type=int, default=600)
    options = parser.parse_args()
    with suite.scratch() as root:
        name = write_long_tariff(root, _CHARGES)
        mining = fm_author(root, "mine-fixtures", "--jobs", 1)
        mechanism, emitted = suite.load(root, name), Emitted(root, options.jobs)
        case, programs = emitted.records()[0], _one_token_slips(mechanism.reference)
        programs = Random(0).sample(programs, min(options.programs, len(programs)))
        checks = inputs_of(case, "visible", "hidden")
        found = try_programs(mechanism, programs, Oracle(checks, draws=1000, neighbours=2000), [checks])
        missed = [(case["id"], code) for code, wrong in zip(programs, found) if wrong and not wrong.caught[0]]
        accepted, wrong_count = sum(emitted.are_repaired(missed)), sum(map(bool, found))
    share = accepted / wrong_count
    return conclude(
        [
            Target(f"of {wrong_count} wrong programs, accepted", "<= 0.5%", f"{share:.2%}", share <= 0.005),
            Target("mining: CPU s", "< 60", f"{mining.cpu_seconds:.0f}", mining.cpu_seconds < 60),
            Target("mining: peak MB", "< 500", f"{mining.megabytes:.0f}", mining.megabytes < 500),
        ]
    )


def _one_token_slips(code: str) -> list[str]:
    def others(token: str) -> list[object]:
        return [int(token) + 1, int(token) - 1] if token.isdigit() else list(filter(None, [_OTHER_TOKENS.get(token)]))

    return [f"{code[: at.start()]}{new}{code[at.end() :]}" for at in _TOKEN.finditer(code) for new in others(at[0])]


if __name__ == "__main__":
    sys.exit(main())
