import subprocess
import sys
from pathlib import Path

import pytest
from support import environment

from authoring.cases.stage_code import stage_code
from authoring.scoring.prompts import repair_prompt


def test_the_prompt_has_the_contract_and_the_failures_but_not_the_repair(emitted):
    record = emitted.records("batch-crafting/skill-threshold")[0]
    prompt = repair_prompt(record)
    assert record["contract"] in prompt
    assert "skill > 50" in prompt
    assert prompt.count("but should give") == sum(
        not o["passed"] for o in record["verification"]["broken"]["observations"]
    )
    assert "skill > 49" not in prompt
    assert "skill > 49" in repair_prompt(record, hints="attempt")
    assert "skill >= 50" not in repair_prompt(record, hints="attempt")


def inspect_eval(folder, *args):
    logs = pytest.importorskip("inspect_ai.log")
    options = ["--model", "mockllm/model", "--max-samples", "1", "--display", "none", "--ctl-server=false"]
    command = [Path(sys.executable).with_name("inspect"), "eval", *args, *options]
    result = subprocess.run(command, cwd=folder, env=environment(XDG_DATA_HOME=str(folder)), capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    log = logs.read_eval_log(next((folder / "logs").iterdir()))
    assert log.status == "success", log.error
    return log


MOCKED_TASK = """
from inspect_ai import task, task_with
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.util import registry_create

@task
def mocked():
    outputs = [ModelOutput.from_content("mockllm", reply) for reply in {replies!r}]
    for output in outputs:
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    repair = registry_create("task", "authoring/repair", root={root!r}, cases={ids!r})
    return task_with(repair, model=get_model("mockllm/model", custom_outputs=outputs))
"""


def test_inspect_eval_scores_a_right_and_a_wrong_reply(emitted, tmp_path):
    records = emitted.records("stableford-points/floor-stage")[:2]
    replies = [
        f"Here:\n```python\n{stage_code(record['implementations'][stage]['source'])}```"
        for record, stage in zip(records, ("fixed", "attempt"))
    ]
    task = MOCKED_TASK.format(replies=replies, root=str(emitted.root), ids=[record["id"] for record in records])
    (tmp_path / "mocked.py").write_text(task)
    log = inspect_eval(tmp_path, "mocked.py@mocked")
    assert [sample.scores["repaired"].metadata["verdict"] for sample in log.samples] == ["repaired", "failed"]
    assert log.results.scores[0].metrics["accuracy"].value == 0.5
