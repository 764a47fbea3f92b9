"""The scripts of docs/guides/moving-in.md make a file of answers that `wigwag import --check` accepts."""

import json
import os
import random
import re
import subprocess
import sys

import pytest

from .command import ROOT, WIGWAG
from .comparison import EVALUATORS, PAIRINGS

SCRIPTS = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/moving-in.md").read_text(), re.DOTALL)
# The guide has one script for each vendor, in the order of the first three pairings.
GUIDED = [
    pytest.param(pairing, script, id=pairing.vendor.name) for pairing, script in zip(PAIRINGS[:3], SCRIPTS, strict=True)
]


@pytest.mark.parametrize(("pairing", "script"), GUIDED)
def test_a_vendors_answers_are_checked_and_a_wrong_one_is_found(pairing, script, tmp_path):
    sample = pairing.rollouts(random.Random(7))
    export, answers = tmp_path / "export.json", tmp_path / "answers.jsonl"
    export.write_text(json.dumps(sample.export))
    (tmp_path / "answers.py").write_text(script)
    path = os.pathsep.join(str(EVALUATORS / folder) for folder in (pairing.folder, "common"))
    contexts = "".join(json.dumps(context) + "\n" for context in sample.contexts)
    printed = subprocess.run(
        [sys.executable, tmp_path / "answers.py", export],
        input=contexts,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    records = [json.loads(line) for line in printed.splitlines()]
    for record in records:
        record["answers"] = {
            key: value for key, value in record["answers"].items() if not sample.has_no_answer(key, record["context"])
        }

    def check():
        answers.write_text("".join(json.dumps(record) + "\n" for record in records))
        run = subprocess.run([WIGWAG, "import", export, "--check", answers, "--json"], capture_output=True, check=False)
        return run.returncode, json.loads(run.stdout)["check"]

    status, report = check()
    assert (status, report["differences"]) == (0, [])
    assert report["answers"] > 1000

    key = next(iter(records[-1]["answers"]))
    records[-1]["answers"][key] = "something else"
    status, report = check()
    assert status == 1
    assert [(found["flag"], found["first"]) for found in report["differences"]] == [(key, f"{answers}:{len(records)}")]
