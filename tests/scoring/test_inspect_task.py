import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import REPOSITORY, environment

from authoring.cases.case import Case

logs = pytest.importorskip("inspect_ai.log")

MOCKED_TASK = """
from inspect_ai import task, task_with
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.util import registry_create

@task
def mocked():
    outputs = [ModelOutput.from_content("mockllm", reply) for reply in {replies!r}]
    for output in outputs:
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    options = dict(root={root!r}, cases={ids!r}, variants="1,2", hints="none", search=20)
    repair = registry_create("task", "authoring/repair", **options)
    return task_with(repair, model=get_model("mockllm/model", custom_outputs=outputs))
"""


def inspect(folder, *args):
    """Inspect names what an installed package registers in another way, so the package is copied to look like one."""
    command = [Path(sys.executable).with_name("inspect"), *args, "--display", "none"]
    variables = environment(XDG_DATA_HOME=str(folder), PYTHONPATH=str(folder / "site-packages"))
    result = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    log = logs.read_eval_log(next((folder / "logs").iterdir()))
    assert log.status == "success", log.error
    return log


def test_inspect_scores_a_right_and_a_wrong_reply_and_scores_the_log_again(emitted, tmp_path):
    shutil.copytree(REPOSITORY / "authoring", tmp_path / "site-packages/authoring")
    shutil.copytree(REPOSITORY / "templates", tmp_path / "site-packages/templates")
    records = emitted.records("stableford-points/floor-stage")
    replies = [f"Here:\n```python\n{Case(records[0]).stages[stage].code}```" for stage in ("fixed", "attempt")]
    task = MOCKED_TASK.format(replies=replies, root=str(emitted.root), ids=[record["id"] for record in records])
    (tmp_path / "mocked.py").write_text(task)
    options = ["--model", "mockllm/model", "--max-samples", "1", "--ctl-server=false"]
    first = inspect(tmp_path, "eval", "mocked.py@mocked", *options)
    (tmp_path / "mocked.py").unlink()
    again = inspect(tmp_path, "score", first.location, "--action", "overwrite", "--overwrite")
    assert "should give" not in first.samples[0].input
    for log in (first, again):
        assert [sample.scores["repaired"].metadata["verdict"] for sample in log.samples] == ["repaired", "failed"]
        assert 20 <= log.samples[0].scores["repaired"].metadata["searched"] < 200
        metrics = {name: each.value for score in log.results.scores for name, each in score.metrics.items()}
        assert metrics["accuracy"] == metrics["faults_fixed"] == metrics["edit_precision"] == 0.5
