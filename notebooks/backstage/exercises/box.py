"""A box that marks an answer with no kernel, by looking it up in the exercise's own verdicts."""

import base64
import json
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from cartlib.lecture import Output
from cartlib.teaching.exercises import UNREAD, WRITTEN, WRONG, Exercise
from cartlib.teaching.working import Problem

from .folds import html_of, reveal

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
# The script puts the form in place of the notice, which stays wherever scripts are stripped.
BOX = """<div class="cartlib-box" style="max-width: 720px">
<div class="question" aria-live="polite">{question}</div>
<p class="notice"><em>{notice}</em></p>
{solution}
<script>{{
{script}
answerBox(document.currentScript.parentNode, JSON.parse(atob("{data}")));
}}</script>
</div>"""


def box(name: str, problems: list[dict[str, Any]], question: str = "", solution: str = "") -> str:
    """The box as HTML. `question` and `solution` are what it shows until its script runs."""
    data = {
        "name": name,
        "problems": problems,
        "written": WRITTEN,
        "unread": UNREAD,
        "wrong": WRONG,
    }
    as_json = json.dumps(data)
    veiled = base64.b64encode(as_json.encode()).decode()  # from a glance, no more
    notice = f"Run the notebook in JupyterLab for a box that marks your answer to {escape(name)}."
    return BOX.format(
        question=question, notice=notice, solution=solution, script=SCRIPT, data=veiled
    )


def answer_box(name: str, exercise: Exercise) -> Output:
    page = box(name, [{"verdicts": exercise.verdicts()}])
    return Output({"text/html": page, "text/plain": f'Mark your answer with check("{name}", ...).'})


def practice_box(name: str, problems: Mapping[int | str, Problem]) -> Output:
    """The problems, by their seeds. The question, the marking and the solution change together."""
    prepared = [
        {
            "seed": str(seed),
            "question": html_of(problem.question),
            "verdicts": problem.verdicts(),
            "solution": html_of(problem.solution()),
        }
        for seed, problem in problems.items()
    ]
    first = next(iter(problems.values()))
    folded = reveal(name, first.solution()).data["text/html"]
    page = box(name, prepared, question=html_of(first.question), solution=folded)
    return Output({"text/html": page, "text/plain": first.question})
