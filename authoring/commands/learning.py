"""`suggest --from`: make failed fixes and new faults of the wrong repairs in a file of verdicts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from authoring import limits
from authoring.cases.ledger import Ledger
from authoring.commands.suggesting import attempt_digest, described, fault_specs
from authoring.errors import AuthoringError, Problem, Report, bad_input, failure
from authoring.files import read_jsonl, read_text, shown, write_file
from authoring.generation.models.containing import without_the_fatal
from authoring.generation.models.lessons import FailedFix, Lessons, WrongRepair
from authoring.generation.models.solutions import solution_text
from authoring.generation.models.unlifting import as_patch
from authoring.sandbox.choosing import chosen_sandbox
from authoring.sandbox.jobs import run_job
from authoring.sandbox.tasks import Executors
from authoring.scoring.cases import find_case
from authoring.scoring.replies.messages import reply_text
from authoring.scoring.scorer import Scorer
from authoring.spec.loading import load_mechanism
from authoring.spec.mechanism import Mechanism
from authoring.spec.schema import FaultSpec
from authoring.spec.workspace import SPEC_FILE, Workspace
from authoring.spec.yaml_writing import save_spec, with_addition, without_key
from authoring.values import sha256, to_json
from authoring.values.convention import Convention

_UNNAMED = "an unnamed model"
_INPUTS_GIVEN = 20
_ATTEMPT_KEYS = ("attempt", "failed_approach", "attempt_by", "attempt_digest")


@dataclass
class Learned(Report):
    convention: Convention = Convention()
    replies: int = 0
    """The different wrong ones."""
    suggestions: list[dict[str, Any]] = field(default_factory=list)
    """As `suggest` gives them. One that `completes` a draft takes the place of its attempt."""
    wrong: dict[str, str] = field(default_factory=dict)
    """Files for wrong/, by their path in the mechanism's folder."""
    unused: Counter[str] = field(default_factory=Counter)


class _Sample(NamedTuple):
    case: str
    fault: str
    text: str
    model: str


def learn_from(
    workspace: Workspace, name: str, verdicts: Path, executors: Executors, *, most: int | None, write: bool
) -> Learned:
    """`most` limits the new faults."""
    chosen_sandbox(True)
    [name] = workspace.select([name])
    spec_text = read_text(workspace.mechanisms / name / SPEC_FILE, limits.SPEC_BYTES)
    mechanism = load_mechanism(workspace, name, unfinished=True)
    specs, samples = fault_specs(workspace, mechanism), _wrong_samples(workspace, mechanism, verdicts)
    learned = Learned(convention=mechanism.convention, replies=len(samples))
    repairs = [*_repairs(Scorer(workspace.root), samples, executors, learned.unused)]
    lessons = _lessons(mechanism, repairs, [fault for fault, spec in specs.items() if _is_replaceable(spec)])
    learned.unused += lessons.unused
    new = [draft for draft in lessons.drafts if draft.name not in specs][:most]
    for draft in (*(draft for draft in lessons.drafts if draft.name in specs), *new):
        found = described(mechanism, draft, specs)
        if found["completes"]:
            found["fault"] |= {key: draft.fault[key] for key in _ATTEMPT_KEYS if key in draft.fault}
        learned.suggestions.append(found)
    learned.wrong = dict(map(_wrong_file, lessons.fixes))
    if write:
        with workspace.locked(executors.progress.say):
            _write(workspace, name, spec_text, specs, learned)
    return learned


def _is_replaceable(spec: FaultSpec) -> bool:
    """Drafts from before `attempt_digest` have only `machine_made` to go by."""
    is_untouched = spec.attempt_digest == attempt_digest(spec) if spec.attempt_digest else spec.machine_made
    return spec.draft and is_untouched and not spec.attempt_by and not spec.combine


def _wrong_samples(workspace: Workspace, mechanism: Mechanism, path: Path) -> list[_Sample]:
    if not path.is_file():
        raise bad_input("is not a file; --from takes the verdicts of `evaluate` or `score --samples`", shown(path))
    ids = Ledger(workspace).faults_of(mechanism.name)
    faults = {case: fault.name for fault in mechanism.faults for case in ids.get(fault.name, ())}
    samples, has_own = dict[tuple[str, str], _Sample](), False
    for line, row in read_jsonl(path):
        if isinstance(row, Problem):
            raise AuthoringError(row)
        if not (isinstance(row.get("task_id"), str) and "solution" in row):
            raise bad_input("the row lacks a `task_id` or a `solution`", shown(path), line)
        if fault := faults.get(case := row["task_id"].strip()):
            has_own = True
            if row["solution"] and row.get("verdict") != "repaired":
                model = "".join(filter(str.isprintable, str(row.get("model") or ""))).strip() or _UNNAMED
                text = reply_text(row["solution"])
                samples.setdefault((fault, text), _Sample(case, fault, text, model))
    if not has_own:
        raise failure(f"has no verdict on a case of {mechanism.name}", shown(path))
    return [*samples.values()]


def _repairs(
    scorer: Scorer, samples: Sequence[_Sample], executors: Executors, unused: Counter[str]
) -> Iterator[WrongRepair]:
    """Each is scored again, for its program and the inputs that it fails."""
    executors.progress.start("Running wrong replies", len(samples))
    results = {}
    for sample, result in executors.map(partial(_repair, scorer), samples):
        results[sample] = result
        executors.progress.advance()
    for result in map(results.__getitem__, samples):
        if isinstance(result, AuthoringError):
            raise result
        if isinstance(result, str):
            unused[result] += 1
        else:
            yield result


def _repair(scorer: Scorer, sample: _Sample) -> WrongRepair | str:
    case = find_case(sample.case, scorer.root)
    trial = scorer.trial(case, sample.text)
    if not (trial.program and trial.has_loaded):
        return "held no program that loads"
    failures = trial.failures() or scorer.failures(case, sample.text)
    if not failures and trial.verdict == "repaired":
        return "turned out to be right"
    patch = trial.program.code
    if case.projects and not trial.program.is_package:
        patch = as_patch(patch, case.broken.program, case.projects["broken"])
    return WrongRepair(sample.fault, patch, sample.model, [each.args for each in failures[:_INPUTS_GIVEN]])


def _lessons(mechanism: Mechanism, repairs: Sequence[WrongRepair], replaceable: list[str]) -> Lessons:
    def learn(some: Sequence[WrongRepair]) -> Lessons:
        job = "authoring.generation.models.lessons:learn", mechanism, some, replaceable
        return run_job(*job, confined=True) if some else Lessons()

    lessons, fatal = without_the_fatal(learn, repairs)
    lessons.unused["ended their own process"] += fatal
    return lessons


def _wrong_file(fix: FailedFix) -> tuple[str, str]:
    text = solution_text(fix.code, fix.model, f"Wrong for the arguments: {to_json(fix.args)}")
    return f"wrong/{fix.fault}-{sha256(fix.code)[:8]}.py", text


def _write(workspace: Workspace, name: str, before: str, specs: Mapping[str, FaultSpec], learned: Learned) -> None:
    folder, text = workspace.mechanisms / name, before
    if read_text(folder / SPEC_FILE, limits.SPEC_BYTES) != before:
        raise failure("was edited during the run; run this command again", shown(folder / SPEC_FILE))
    for found in learned.suggestions:
        place, keys = ["faults", found["name"]], dict(found["fault"])
        if not found["completes"]:
            text = with_addition(text, ["faults"], {found["name"]: keys})
            continue
        for key in _ATTEMPT_KEYS:
            text = without_key(text, [*place, key])
        if examples := keys.pop("examples", None):
            text = with_addition(text, [*place, "examples"], examples)
        text = with_addition(text, place, keys)
    if any(each["completes"] and not specs[each["name"]].attempt_digest for each in learned.suggestions):
        copy = workspace.replies / "replaced" / f"{name}-{sha256(before)[:8]}.yaml"
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_file(copy, before)
        message = f"is {SPEC_FILE} as it was, in case you had edited an attempt that is marked `machine_made`"
        learned.problems.append(Problem(message, shown(copy), kind="notice"))
    if text != before:
        save_spec(workspace, name, text)
    for path, code in learned.wrong.items():
        if not (folder / path).exists():
            (folder / path).parent.mkdir(exist_ok=True)
            write_file(folder / path, code)
