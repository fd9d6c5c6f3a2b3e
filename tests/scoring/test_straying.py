from random import Random

import pytest

from authoring.scoring.search.knowing import known_program
from authoring.scoring.search.straying import Strayer
from authoring.values import to_json
from authoring.values.convention import Convention

CODE = "def solve(a):\n    return re.sub(r'[0-9]+\\f', 'put', a.encode()) * 64 / 1.5\n"
VALUES = ["put", {"$bytes": "put"}, [1, [2.5, None]], {"put": {"$Decimal": "1.5"}}, {"$date": "2024-01-02"}, True]


@pytest.mark.parametrize(("known", "class_name"), [([VALUES, []], None), ([[[1], [["put", *VALUES], ["get"]]]], "Box")])
def test_straying_repeats_and_leaves_its_parents_alone(known, class_name):
    def strays():
        strayer = Strayer(
            Random(1), known, known, CODE, CODE.replace("64", "65"), Convention("python", class_name=class_name)
        )
        return [to_json(strayer.strayed(known[0])) for _ in range(6000)]

    before, found = to_json(known), strays()
    assert found == strays() and len(set(found)) > 2000 and to_json(known) == before


def test_a_solver_knows_the_broken_code_with_the_lines_that_it_has_put_right():
    def program(first, second):
        return f"def solve(a):\n    a = {first}\n    return {second}\n"

    broken, reference = program("a", "a.upper()"), program("a.strip()", "a.lower()")
    assert known_program(broken, reference, program("a.strip(' ')", "a.lower()")) == program("a", "a.lower()")
    assert known_program(broken, reference, reference) == reference
