"""The fix task for Inspect AI. Its inputs are in work.json, in the current folder."""

import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, accuracy, scorer
from inspect_ai.tool import bash
from inspect_ai.util import sandbox

work = json.loads(Path("work.json").read_text())


@scorer(metrics=[accuracy()])
def gates():
    async def score(state, target):
        for path, text in work["hidden"].items():
            await sandbox().write_file(path, text)
        result = await sandbox().exec(["bash", "-c", work["gates"]])
        return Score(value=int(result.success))

    return score


@task
def fix():
    return Task(
        dataset=[Sample(input=work["prompt"]) for _ in range(work["count"])],
        solver=react(tools=[bash(timeout=60)]),
        scorer=gates(),
        sandbox="docker",
    )
