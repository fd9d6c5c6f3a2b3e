"""Real bugs from the git history of some clones, and how the cost grows with the history."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from authoring.cases.case import Case
from authoring.source.diffs import diff_lines
from benchmarks.measuring import fm_author
from benchmarks.tables import Target, conclude, show_table

_FUNCTION = '''def fee(days, rate):
    """Charge `rate` for each day after the first 14, and at most 500.

    >>> fee(20, 3), fee(2, 7), fee(300, 9)
    (18, 0, 500)
    """
    spare = {commit}
    return min(500, max(0, days - {free}) * rate)
'''


def real_faults(clone: Path, root: Path, jobs: int) -> tuple[list[Case], float]:
    """One verified case of each fault, and the CPU time."""
    root.mkdir(parents=True, exist_ok=True)
    harvest = fm_author(root, "harvest", clone, "--history", "--faults", 0, "--jobs", jobs, "--json")
    (root / "harvest.json").write_text(harvest.stdout)
    emit = fm_author(root, "emit", "--jobs", jobs)
    cases = [Case.read(path) for path in sorted(root.glob("generated/*/*/case-01/case.json"))]
    return cases, harvest.cpu_seconds + emit.cpu_seconds


def for_labelling(clone: Path, case: Case) -> dict[str, str]:
    """What a judge needs to say whether a fault was a bug: the contract, the commit and a failure."""
    sha, fixed = case.provenance.repair_commit, case.stages["fixed"].code
    log = subprocess.run(["git", "log", "-1", "--format=%B", sha], cwd=clone, capture_output=True, errors="replace")
    failure = next(each for each in zip(case.checks, case.broken.verification.observations) if not each[1].passed)
    words = case.convention
    return {
        "family": case.family,
        "contract": case.prose.contract,
        "commit": log.stdout,
        "repair": "\n".join(diff_lines(case.broken.code, fixed, 4)),
        "input": words.brief_input(failure[0].args),
        "gave": words.brief(failure[1].actual),
        "gives today": words.brief(failure[1].expected),
    }


def growth(root: Path, commits: int) -> float:
    """Every commit changes the function, and one of them fixes it."""

    def seconds(count: int) -> float:
        (clone := root / f"history-{count}" / "clone").mkdir(parents=True)
        stream = ""
        for commit in range(count):
            text = _FUNCTION.format(commit=commit, free=13 if commit < count // 2 else 14)
            stream += f"commit refs/heads/main\ncommitter Benchmark <> {commit} +0000\ndata 3\nfix\n"
            stream += f"M 644 inline fees.py\ndata {len(text)}\n{text}\n"
        for command, given in (("init -qb main", ""), ("fast-import --quiet", stream), ("checkout -qf main", "")):
            subprocess.run(["git", *command.split()], cwd=clone, input=given, text=True, check=True)
        return fm_author(clone.parent, "harvest", clone, "--history", "--faults", 0, "--jobs", 1).cpu_seconds

    return seconds(10 * commits) / seconds(commits)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path, help="each is a SOURCE in a git work tree")
    parser.add_argument("--growth", type=int, metavar="N", help="only compare histories of N and 10 N commits")
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, and for labelling.json")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as spare:
        root = (options.keep or Path(spare)).resolve()
        if options.growth:
            ratio = growth(root, options.growth)
            return conclude([Target("ten times the history", "12 times", f"{ratio:.1f} times", ratio <= 12)])
        rows, total = [], 0
        for clone in map(Path.resolve, options.clones):
            cases, seconds = real_faults(clone, root / clone.name, options.jobs)
            (root / clone.name / "labelling.json").write_text(
                json.dumps([for_labelling(clone, each) for each in cases])
            )
            attempts = [each.provenance.mechanism for each in cases if "attempt" in each.provenance.real_stages]
            commits = {each.provenance.repair_commit for each in cases}
            rows.append([clone.name, len(cases), len(commits), len(attempts), f"{seconds:.0f} s"])
            print(f"{clone.name}: real failed fixes in {', '.join(dict.fromkeys(attempts))}", file=sys.stderr)
            total += len(cases)
    show_table(("repository", "verified faults", "commits", "real attempts", "CPU"), rows)
    return conclude([Target("verified real faults", "40", str(total), total >= 40)])


if __name__ == "__main__":
    sys.exit(main())
