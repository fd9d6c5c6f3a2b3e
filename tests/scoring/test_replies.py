"""Replies as models write them, and what each one's program computes."""

import contextlib
import json
import random
import re
import textwrap

import pytest

from authoring.scoring.replies import NoCode, candidate_source

BROKEN = """\
import math

RATE = 25


def late(days):
    return max(0, days - 13)


def solve(days):
    fee = late(days) * RATE
    return math.floor(fee)
"""
WHOLE = BROKEN.replace("13", "14")
HELPER = "def late(days):\n    return max(0, days - 14)\n"
RIGHT = "def solve(days):\n    return max(0, days - 14) * 25\n"
WRONG = "def solve(days):\n    return 0\n"
CHANGE = "-    return max(0, days - 13)\n+    return max(0, days - 14)\n"


def fenced(code, language="python"):
    return f"```{language}\n{code}```\n"


def loaded(reply, broken=BROKEN, entry="solve"):
    namespace = {"__name__": "candidate"}
    exec(candidate_source(reply, broken, entry), namespace)
    return namespace[entry]


REASONING = [
    ("<think>", "</think>"),
    ("<thinking>\n", "\n</thinking>\n"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel>thought\n", "<channel|>"),
    ('<details type="reasoning" done="true">\n', "</details>\n"),
]

REPAIRS = {
    "plain": RIGHT,
    "saved on Windows": "\ufeff" + fenced(RIGHT).replace("\n", "\r\n"),
    "indented": textwrap.indent(WHOLE, "  "),
    "after a space": " " + WHOLE,
    "in a list": "1. Use this:\n" + textwrap.indent(fenced(WHOLE), "   ") + "2. It's done (really.",
    "fence after prose": "Here is the fix: " + fenced(RIGHT),
    "fence in tags": f"<answer>{fenced(RIGHT).strip()}</answer>",
    "fence on the code's lines": f"```python {RIGHT.strip()}``` That's all.",
    "fence with a title": fenced(RIGHT, 'python title="solve.py"'),
    "fence never opened": RIGHT + "```\nThe free period is now right.",
    "fence never closed": f"Cut off:\n~~~\n{RIGHT}",
    "fence in a fence": f"````markdown\n{fenced(RIGHT)}````",
    "fence in a string": fenced(f'NOTE = """\n{fenced(WRONG)}"""\n{RIGHT}TICKS = "```"  # not ```python\n'),
    "tags in a string": "<think>Hm.</think>\n" + fenced(RIGHT + "TAGS = ['</think>', '<think>', '</s>']\n"),
    "tags in a sentence": "I ignore `<think>`.\n" + fenced(RIGHT),
    "no fence": f"Here's the fix (a small one:\n\n{WHOLE}\nThat is all\nIt's 14 now.",
    "no fence, indented": "Use this:\n\n" + textwrap.indent(RIGHT, "    ") + "\nDone.",
    "no fence, after a label": "Answer: " + RIGHT,
    "code tags": f"<pre><code>{RIGHT.strip()}</code></pre>",
    "square tags": f"[PYTHON]\n{RIGHT}[/PYTHON]",
    "inside a sentence": "Use `def solve(days): return max(0, days - 14) * 25` instead.",
    "JSON": json.dumps({"why": "14 days", "code": RIGHT}),
    "fenced JSON": fenced(json.dumps({"code": fenced(RIGHT)}, indent=1) + "\n", "json"),
    "end token": RIGHT.strip() + "<|endoftext|>",
    "padding": RIGHT.strip() + "<pad><pad>",
    "text after the end token": f"{fenced(RIGHT)}<｜end▁of▁sentence｜>{fenced(WRONG)}",
    "a draft first": f"{fenced(WRONG)}No, wait:\n{fenced(RIGHT)}",
    "a draft that does not parse": fenced("def solve(days):\n    return the fee\n") + fenced(RIGHT),
    "a draft that needs a package": fenced("import numpy\n" + WRONG) + fenced(WHOLE.replace("RATE = 25\n", "")),
    "the old code afterwards": f"{fenced(WHOLE)}It was:\n{fenced(BROKEN.replace('13)', '13)  # here'))}",
    "the old helper afterwards": f"{fenced(WHOLE)}It was:\n{fenced(HELPER.replace('14', '13'))}",
    "usage afterwards": fenced(WHOLE) + "Try:\n" + fenced("RATE = 1\nprint(solve(RATE))\n"),
    "a session afterwards": fenced(RIGHT) + fenced(">>> solve(20)\n150\n") + fenced("$ python fee.py\n", "sh"),
    "fragments around": fenced("max = 3\nfee = days - 13\n") + fenced(HELPER) + fenced("    return late(days)\n"),
    "an excerpt afterwards": fenced(RIGHT) + fenced("def solve(days):\n    # ... as above\n    return fee\n"),
    "a header afterwards": fenced(RIGHT) + "The head is still\n" + fenced("def solve(days):\n"),
    "tests that import it": fenced(HELPER) + fenced("from fee import solve\nassert solve(20) == 150\n"),
    "dots in a complete answer": fenced(BROKEN.replace("fee = late(days)", "# ...\n    fee = late(days - 1)")),
    "a stub for what is unchanged": HELPER + "def solve(days): ...\n",
    "tight comparisons": "So:\n"
    + RIGHT.replace("    return", "    pad = 14\n    if days<pad and 1>0: return 0\n    return"),
    "diff of a new file": "--- /dev/null\n+++ b/solve.py\n@@ -0,0 +1,2 @@\n" + textwrap.indent(RIGHT, "+"),
    "diff with no context": "@@ -10,0 +11 @@\n+    days -= 1\n",
    "a comment that sounds like an excerpt": fenced(BROKEN)
    + fenced(RIGHT.replace("    return", "    # The rest of the days are charged as before.\n    return")),
    "a comment for a body": fenced(HELPER + "def solve(days):\n    # unchanged\n"),
    "a docstring that looks like code": fenced(f'"""Fees:\n\nfee = days * 25\n"""\n{RIGHT}'),
    "tests cut off": fenced(RIGHT) + "```python\ndef test_fee():\n    assert solve(",
    "a diff afterwards": fenced(RIGHT) + fenced("-    return math.floor(fee)\n+    return 0\n", "diff"),
    "helper in an earlier block": fenced("def over(n):\n    return max(0, n - 14)\n")
    + fenced("def solve(days):\n    return over(days) * 25\n"),
    "helper in a later block": fenced("def solve(days):\n    return late(days) * PRICE\n")
    + fenced(HELPER)
    + fenced("PRICE = 25\n"),
    "helper corrected afterwards": fenced(BROKEN.replace("13", "15")) + "Sorry:\n" + fenced(HELPER),
    "table filled in another block": fenced("T = {}\ndef solve(days):\n    return T.get(days, 0)\n")
    + fenced("for n in range(15, 99):\n    T[n] = (n - 14) * 25\n"),
    "only the helper": HELPER,
    "only the helper, with an import": fenced(
        "from operator import sub\n" + HELPER.replace("days - 14", "sub(days, 14)")
    ),
    "only solve": "def solve(days):\n    return late(days - 1) * RATE\n",
    "a new constant from an old one": "DAILY = RATE\ndef solve(days):\n    return late(days - 1) * DAILY\n",
    "diff": fenced(f"--- a/solve.py\n+++ b/solve.py\n@@ -6,2 +6,2 @@\n def late(days):\n{CHANGE}", "diff"),
    "diff with wrong numbers": f"Apply:\n\n--- a\n+++ b\n@@ -90,7 +2,1 @@ x\n N = 1\n{CHANGE}\n- It was 13.\n",
    "diff with no header": fenced(CHANGE, "diff"),
    "diff with its own indentation": fenced("- return max(0, days - 13)\n+ return max(0, days - 14)\n", "diff"),
    "diff labelled as Python": fenced(f" def late(days):\n{CHANGE}"),
    "diff that only adds": fenced("@@\n def solve(days):\n+    days -= 1\n     fee = late(days) * RATE\n", "diff"),
    "diff in an envelope": f"*** Begin Patch\n*** Update File: solve.py\n@@ def late(days):\n{CHANGE}*** End Patch",
    "diff after the old code": fenced(BROKEN) + fenced(CHANGE, "diff"),
    "search and replace": fenced(
        "<<<<<<< SEARCH\n    return max(0, days - 13)\n=======\n    return max(0, days - 14)\n>>>>>>> REPLACE\n"
    ),
    **{f"after {opens}": f"{opens}{fenced(WRONG)}It's (hard{closes}{RIGHT}" for opens, closes in REASONING},
    "after reasoning that the prompt opened": f"Try:\n```python\n{WRONG}</think>{fenced(RIGHT)}",
    "before an invented task": f"{fenced(RIGHT)}\n`solve(n)` must meet this contract:\n\nNone.\n\n{fenced(WRONG)}",
    "after the task, echoed": f"`solve(days)` must meet this contract:\n\nA fee.\n{fenced(BROKEN)}{fenced(RIGHT)}",
    "before an invented turn": f"{fenced(RIGHT)}User: Now make it free.\nAssistant:\n{fenced(WRONG)}",
    "before a function of other parameters": fenced(RIGHT) + "Next:\n" + fenced("def solve(a, b):\n    return a\n"),
    "before more reasoning": f"{fenced(RIGHT)}<think>{fenced(WRONG)}",
}


@pytest.mark.parametrize("reply", REPAIRS.values(), ids=REPAIRS)
def test_a_repair_is_found(reply):
    assert [*map(loaded(reply), (3, 14, 20))] == [0, 0, 150]


@pytest.mark.parametrize(("opens", "closes"), REASONING)
def test_a_draft_in_the_reasoning_is_never_the_answer(opens, closes):
    assert loaded(f"{opens}{fenced(RIGHT)}{closes}{WRONG}")(20) == 0
    for reply in (f"{opens}{fenced(RIGHT)}", f"{opens}{fenced(RIGHT)}{closes}I give up."):
        with pytest.raises(NoCode, match="outside its reasoning"):
            candidate_source(reply, BROKEN)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "no code"),
        ("I can't see a fault.", "no code"),
        (f"{fenced(RIGHT)}</think>", "outside its reasoning"),
        (fenced("def fee(days):\n    return 0\n"), "does not define `solve`"),
        (fenced("-    return days - 13\n+    return days - 14\n", "diff"), "does not apply"),
    ],
)
def test_a_reply_without_a_program_says_why(reply, reason):
    with pytest.raises(NoCode, match=reason):
        candidate_source(reply, BROKEN)


@pytest.mark.parametrize("cut", ["def solve(days):\n    return max(0,", "def late(days):\n    return 1 +\n"])
def test_an_answer_that_does_not_parse_is_not_replaced_by_a_draft(cut):
    with pytest.raises(SyntaxError) as raised:
        loaded(reply := f"{fenced(WHOLE)}Better:\n```python\n{cut}")
    assert raised.value.lineno == len(reply.splitlines())


def test_the_broken_code_alone_is_an_answer():
    assert loaded(fenced(BROKEN) + "It is right:\n" + fenced(BROKEN))(20) == 175


def test_a_complete_program_is_left_as_it_is():
    shadowing = "def max(*values):\n    return 0\n" + BROKEN
    code = '"""\n```\nx\n```\n"""\n' + RIGHT.replace("return", "late = RATE = 1\n    return late * RATE *")
    assert candidate_source(code, shadowing) == code


def test_a_changed_constant_is_in_place_before_its_use():
    broken = "RATE = 24\nDOUBLE = 2 * RATE\ndef solve(days):\n    return days * DOUBLE\n"
    assert loaded("Set:\n" + fenced("RATE = 25\n"), broken)(1) == 50
    assert loaded("def solve(days):\n    return DOUBLE + 1\nRATE = 25\n", broken)(1) == 51


@pytest.mark.parametrize("character", "\u2028\x85\x0c\x1c")
def test_a_diff_cuts_lines_only_at_line_feeds(character):
    broken = f"def solve(text):\n    mark = '{character}'\n    return text.count('a{character}')\n"
    diff = f"-    return text.count('a{character}')\n+    return text.count(mark)\n"
    source = candidate_source(fenced(diff, "diff"), broken)
    exec(source, names := {})
    assert names["solve"](character * 2) == 2


def test_context_decides_between_equal_lines():
    broken = "def a():\n    return 1\n\ndef b():\n    return 1\n\ndef solve():\n    return a(), b()\n"
    assert loaded("@@ -1,2 +1,2 @@\n def b():\n-    return 1\n+    return 2\n", broken)() == (1, 2)
    assert loaded("@@ -5 +5 @@\n-    return 1\n+    return 2\n", broken)() == (1, 2)


def test_a_garbled_reply_gives_a_program_or_a_reason():
    pieces = [piece for reply in REPAIRS.values() for piece in re.split(r"(?<=[\n>:`(])", reply)]
    draws, found = random.Random(1), 0
    for _ in range(1000):
        start = draws.randrange(len(pieces))
        reply = "".join(draws.choice(pieces) if draws.random() < 0.1 else each for each in pieces[start : start + 40])
        with contextlib.suppress(NoCode):
            found += isinstance(candidate_source(reply, BROKEN), str)
    assert 500 < found < 1000


TALLY = """\
class Tally:
    STEP = 1

    def __init__(self):
        self.count = 0

    def __bool__(self):
        return False

    def add(self):
        self.count += self._step() + 1

    def _step(self):
        return self.STEP

    def total(self):
        return self.count
"""
ADD = "def add(self):\n    self.count += self._step()\n"
CLASSES = {
    "a method": fenced(ADD),
    "an indented method": fenced(textwrap.indent(ADD, "    ")),
    "a method and a new one": ADD.replace("_step", "_one") + "def _one(self):\n    return 1\n",
    "a class of one method": "class Tally:\n" + textwrap.indent(ADD, "    "),
    "a class with the rest left out": fenced("class Tally:\n    ...\n" + textwrap.indent(ADD, "    ") + "    # ...\n"),
    "a class with stubs": "class Tally:\n    def __init__(self): ...\n    def total(self): ...\n"
    + textwrap.indent(ADD, "    "),
    "a method corrected afterwards": fenced(TALLY.replace("+ 1", "+ 2")) + fenced(ADD),
    "a rewrite": "class Tally:\n    def __init__(self): self.n = 0\n    def total(self): return self.n\n"
    "    def add(self): self.n += bool(self)\n",
    "a rewrite that inherits": "class Base(list):\n    def add(self): self.append(1)\n"
    "class Tally(Base):\n    def total(self): return len(self)\n",
}


@pytest.mark.parametrize("reply", CLASSES.values(), ids=CLASSES)
def test_methods_are_laid_over_a_class(reply):
    tally = loaded(reply, TALLY, "Tally")()
    tally.add()
    assert tally.total() == 1


def test_a_changed_class_keeps_the_methods_that_only_unchanged_code_calls():
    broken = "class Box:\n    def __init__(self): self.n = 0\n    def get(self): return self.n\n"
    broken += "def read(box): return box.get()\ndef solve(): return read(Box())\n"
    reply = fenced("class Box:\n    def __init__(self): self.n = 1\ndef solve(): return read(Box()) + 1\n")
    exec(candidate_source(reply, broken), namespace := {})
    assert namespace["solve"]() == 2
