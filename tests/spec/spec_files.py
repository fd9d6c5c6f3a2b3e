"""Load small mechanisms in this process, which is quick because nothing in them is run."""

import pytest

from authoring.errors import AuthoringError
from authoring.spec.loading import load_mechanism
from authoring.spec.workspace import Workspace

# The example that authors are given, with its comments.
SPEC = """\
title: Library late fee
category: Lending and loans
contract: >
  A loan is free for 14 days. Each later day costs rate cents, up to 500 cents in all.
  Return the fee in cents.
relevance: Fee rules fail at their edges, and borrowers are charged the wrong amount.
scope: A stipulated rule, not that of any real library.   # optional; opens the record's `limitations`
repair_access: members     # optional; members (default) or open
group: lending-fees        # optional; the evaluation group, which mechanisms may share; default from NAME alone
license: CC0-1.0           # optional, as is `source:`; both go into provenance
checks: 8                  # optional; per variant, examples included; default max(8, examples + 4)
examples:                  # optional; every variant has them
  - label: returned on the last free day
    args: [14, 25]
    expected: 0            # optional; when given, the reference must agree
faults:
  cap-before-rate:
    title: The cap limits days, not cents
    abstract: A long loan is charged more than the cap.
    root_cause: The cap is applied to the day count before the rate.
    failed_approach: Capping at 20 days is right only at 25 cents a day.
    repair: Multiply first, then cap.
    # With no `broken:` and `attempt:`, the functions of those names in model.py are used.
  free-period:
    title: The last free day is charged
    abstract: A loan of exactly 14 days has a fee.
    root_cause: The free period is one day short.
    failed_approach: Lengthening it by two days gives a day away.
    repair: Subtract exactly 14 days.
    broken:                # an edit of the reference, or a function's name
      replace: days - 14
      with: days - 13
    attempt:
      replace: days - 14
      with: days - 15
"""

MODEL = """\
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 400), st.integers(1, 100))   # one tuple of arguments

def valid(days, rate):      # optional: the contract's precondition
    return 0 <= days <= 400 and 1 <= rate <= 100

def reference(days, rate):
    return min(500, max(0, days - 14) * rate)

def broken(days, rate):
    return min(500, max(0, days - 14)) * rate

def attempt(days, rate):
    return min(20, max(0, days - 14)) * rate
"""


def changed(text, *pairs):
    """The text with each `old, new` pair applied."""
    for old, new in zip(pairs[::2], pairs[1::2]):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def line_with(text, part):
    return text[: text.index(part)].count("\n") + 1


def write(project, spec=SPEC, model=MODEL, name="fee"):
    project.write(f"mechanisms/{name}/mechanism.yaml", spec)
    project.write(f"mechanisms/{name}/model.py", model)


def load(project, spec=SPEC, model=MODEL):
    write(project, spec, model)
    return load_mechanism(Workspace.at(project.root), "fee")


def problems(project, spec=SPEC, model=MODEL):
    """Why the mechanism is refused, each as `file:line: message`."""
    with pytest.raises(AuthoringError) as raised:
        load(project, spec, model)
    return [str(problem).removeprefix(problem.path.rpartition("/")[0] + "/") for problem in raised.value.problems]
