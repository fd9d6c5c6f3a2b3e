"""Whether harvested cases can be published unread, as judged by models that see only what each question needs.

It takes the workspaces that `benchmarks.packages --keep` left. The first run writes questions about one case of each
mechanism, as `questions/KIND/NAME.md` beside them. Have a fresh model for each kind write `NAME.reply.md`, and run it
again. That run may add questions of the kind `disputes`, about the repairs that were rejected.
"""

import argparse
import json
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import authoring
from authoring.cases.case import Case
from authoring.generation.harvesting.projects import index
from authoring.generation.harvesting.projects.source import CodeSource
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.programs import call_each
from authoring.scoring.abridging import abridged
from authoring.source.diffs import diff_lines
from authoring.source.program import Program
from authoring.source.text import syntax_error
from authoring.spec.checkouts import checkout_files
from authoring.spec.workspace import Workspace
from benchmarks.measuring import fm_author
from benchmarks.packages import Suite
from benchmarks.tables import Target, conclude, percent

_RIGHT = """This code is right for the contract of `{entry}`:

{contract}

```python
{code}```

"""
_REWRITE = """\
Rewrite `{entry}`, or the helper or method that does its real work, in your own way, as a capable programmer might who
was given it to repair and preferred to write it afresh. It must meet the contract. Reply with a JSON list of objects
with `replace` (text that occurs once in the code) and `with`. All of them are applied.
"""
_WRONG = """\
Make two different wrong edits that a person who was repairing `{entry}` might really leave behind: a lost edge case,
a simplification that is almost right, a wrong limit or default. Most ordinary calls must still work. Reply with a JSON
list of objects with `replace` (text that occurs once in the code), `with`, and `witness`: a Python expression that uses
the names of `{module}`, calls `{entry}` in a way that the contract allows, and gives plain data that your edit changes.
"""
_LABELS = """A solver is given this prompt:

<prompt>
{prompt}
</prompt>

The true repair, which the solver doesn't see:
{repair}

The failed fix, as a change to the broken code:
{attempt}

The case's prose:
{prose}

Reply with a JSON object. `enough`: could a capable programmer find what is right, and repair the fault, from the prompt
alone? `true`: is all of the prose true of this case? `believable`: might someone who saw the failure try this failed
fix? `contradiction`: does a check in the prompt contradict the contract? `why`: a short reason for any bad mark."""
_DISPUTE = """A solver was given this prompt:

<prompt>
{prompt}
</prompt>

It replied:

{reply}

The grader rejected that: {failure}

Reply with a JSON object. `right`: does the reply do all that the prompt asks, so that the rejection is unfair?
`why`: a short reason."""


def sampled(workspace: Path) -> Iterator[Case]:
    for folder in sorted(workspace.glob("generated/*/")):
        if paths := sorted(folder.glob("*/case-*/case.json")):
            yield Case.read(random.Random(folder.name).choice(paths).resolve())


def answer(folder: Path, name: str, question: str) -> str:
    """The reply, if there is one yet."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.md").write_text(question, "utf-8")
    reply = folder / f"{name}.reply.md"
    return reply.read_text("utf-8") if reply.exists() else ""


def json_in(reply: str) -> list | dict:
    return json.JSONDecoder().raw_decode(reply, re.search(r"[\[{]", reply).start())[0] if reply else {}


def _witnessed(program: Program, expression: str) -> list:
    calling = program.with_solution(f"def solve():\n    return repr({expression})\n")
    return call_each(calling, ["[]"], sandbox=chosen_sandbox(True)).values


def wrong_edits(case: Case, root: Path, edits: list[dict], suite: Suite) -> Iterator[str]:
    """What became of each edit that its witness shows to be wrong."""
    right = case.projects["fixed"]
    for edit in edits:
        code = right.code.replace(edit["replace"], edit["with"])
        if right.code.count(edit["replace"]) != 1 or syntax_error(code) or syntax_error(edit["witness"]):
            continue
        wrong = right.patched(code)
        if _witnessed(right, edit["witness"]) == _witnessed(wrong, edit["witness"]):
            continue
        yield "wrong"
        with tempfile.TemporaryDirectory() as folder:
            for path, data in checkout_files(wrong, case.layout, None).items():
                Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, path).write_bytes(data)
            if not authoring.score(Path(case.path), Path(folder), root=root).repaired:
                continue
        changed = {case.layout.imports + path: text for path, text in wrong.files.items() if text != right.files[path]}
        is_caught = suite.catches(changed)
        print(
            f"accepted, {'though' if is_caught else 'and not'} caught by the suite: {case.family} {edit}",
            file=sys.stderr,
        )
        yield from ["accepted", *(["accepted though caught"] if is_caught else [])]


def judged(case: Case, root: Path, questions: Path, suite: Suite) -> Iterator[str]:
    name, right = case.provenance.mechanism, case.projects["fixed"]
    prompt, [code] = authoring.prompt(Path(case.path), root=root), abridged([right.code], right.entry)
    parts = {"entry": right.entry, "module": right.module, "contract": case.prose.contract, "code": code}
    edits = json_in(answer(questions / "wrong", name, (_RIGHT + _WRONG).format(**parts)))
    yield from wrong_edits(case, root, edits or [], suite)

    question = (_RIGHT + _REWRITE).format(**parts)
    edits, rewritten = json_in(answer(questions / "rewrites", name, question)), right.code
    for edit in edits:
        rewritten = rewritten.replace(edit["replace"], edit["with"])
    if rewritten != right.code and all(right.code.count(each["replace"]) == 1 for each in edits):
        ask = partial(answer, questions / "disputes", f"{name}-rewrite")
        marks = right_or_wrong(case, root, _RIGHT.format(**parts) + "Rewrite it.", f"```python\n{rewritten}```", ask)
        yield from (mark if mark == "undecided" else f"{mark} rewrite" for mark in marks)

    diffs = ("\n".join(diff_lines(case.broken.code, case.stages[each].code, 3)) for each in ("fixed", "attempt"))
    prose = "\n".join(
        f"{key}: {getattr(case.prose, key)}" for key in ("title", "abstract", "root_cause", "failed_approach")
    )
    question = _LABELS.format(prompt=prompt, prose=prose, **dict(zip(("repair", "attempt"), diffs)))
    if labels := json_in(answer(questions / "labels", name, question)):
        yield from ["labelled", *(key for key, value in labels.items() if value is True)]

    if reply := answer(questions / "repairs", name, prompt):
        yield from right_or_wrong(case, root, prompt, reply, partial(answer, questions / "disputes", name))


def right_or_wrong(case: Case, root: Path, prompt: str, reply: str, ask: Callable[[str], str]) -> Iterator[str]:
    """A reply that is rejected is right if a model that sees the failure says so."""
    with tempfile.NamedTemporaryFile("w", suffix=".md", encoding="utf-8") as file:
        print(reply, file=file, flush=True)
        score = fm_author(root, "score", case.id, file.name, "--show-hidden", may_fail=True).stdout
    if json.loads(score)["verdict"] == "repaired":
        yield "right"
    elif not (verdict := json_in(ask(_DISPUTE.format(prompt=prompt, reply=reply, failure=score)))):
        yield "undecided"
    elif verdict["right"]:
        yield from ("right", "rejected")


def _targets(counts: Counter[str]) -> Iterator[Target]:
    for what, part, whole, goal, is_most in [
        ("wrong edits accepted", "accepted", "wrong", 0.05, True),
        ("of which the suite catches", "accepted though caught", "wrong", 0, True),
        ("right repairs rejected", "rejected", "right", 0.01, True),
        ("right rewrites rejected", "rejected rewrite", "right rewrite", 0.01, True),
        ("the prompt is enough", "enough", "labelled", 0.9, False),
        ("the prose is true", "true", "labelled", 0.9, False),
        ("the failed fix is believable", "believable", "labelled", 0.9, False),
        ("a check contradicts the contract", "contradiction", "labelled", 0, True),
    ]:
        share = counts[part] / max(1, counts[whole])
        is_met = counts[whole] > 0 and (share <= goal if is_most else share >= goal)
        yield Target(what, f"{goal:.0%}", f"{counts[part]} of {counts[whole]} ({percent(share)})", is_met)
    yield Target("disputes that await a reply", "0", str(counts["undecided"]), not counts["undecided"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspaces", nargs="+", type=Path, help="each is named for its package")
    counts = Counter[str]()
    for root in map(Path.resolve, parser.parse_args().workspaces):
        suite = Suite(CodeSource(index.PREFIX + root.name, (), Workspace(root)))
        counts.update(mark for case in sampled(root) for mark in judged(case, root, root.parent / "questions", suite))
    return conclude(list(_targets(counts)))


if __name__ == "__main__":
    sys.exit(main())
