"""`rlgui lesson`."""

import re
import textwrap

import click

from rlgui.cli.compare import print_results, run_with_progress, threads_flag
from rlgui.cli.flags import json_flag
from rlgui.cli.printing import WIDTH, print_json, print_verdict
from rlgui.engine.experiments import (
    Lesson,
    Outcome,
    Results,
    built_in_lessons,
    judge,
    load_lesson,
    measure_step,
    step_name,
)
from rlgui.engine.support import InputError, place


@click.command("lesson")
@click.argument("name", required=False)
@click.option("--all", "every", is_flag=True, help="Check every built-in lesson.")
@threads_flag
@json_flag
def check_lessons(name: str | None, every: bool, threads: int | None, as_json: bool) -> None:
    """Run a lesson's checks; exit 1 if one fails. NAME may also be its number, or a file."""
    if every == (name is not None):
        raise InputError("give either a lesson's name or --all; 'rlgui list' shows the names.")
    reports, verdicts = [], []
    for source in built_in_lessons() if name is None else [name]:
        lesson = load_lesson(source)
        with place(source):
            results = list(run_with_progress(lesson.experiments, threads))
        findings = judge(lesson, results)
        measured = (measure_step(lesson, i, results) for i in range(len(lesson.steps)))
        outcomes = {number: outcome for number, outcome in enumerate(measured, 1) if outcome}
        passed = [each.passed for each in (*findings, *(o.finding for o in outcomes.values()))]
        report = {"name": source, "title": lesson.title, "passed": all(passed)}
        steps = [{"step": n, "answer": o.shown} | o.finding.to_json() for n, o in outcomes.items()]
        reports.append(report | {"checks": [f.to_json() for f in findings], "predictions": steps})
        verdicts += passed
        if as_json:
            continue
        click.echo(lesson.title)
        if every:
            for number, outcome in outcomes.items():
                _print_outcome(f"{step_name(number, lesson.steps[number - 1].title)}: ", outcome)
        else:
            _print_steps(lesson, outcomes, results)
        for finding in findings:
            print_verdict(finding.passed, finding.sentence)
        click.echo()
    if as_json:
        print_json({"passed": all(verdicts), "lessons": reports})
    else:
        click.echo(f"Checks passed: {sum(verdicts)} of {len(verdicts)}.")
    click.get_current_context().exit(0 if all(verdicts) else 1)


def _print_steps(lesson: Lesson, outcomes: dict[int, Outcome], results: list[Results]) -> None:
    _print_text(lesson.question)
    for number, step in enumerate(lesson.steps, 1):
        repeated = number > 1 and step.text == lesson.steps[number - 2].text
        if step.text.strip() or step.predict:
            click.echo(f"\n{number}. {step.title}")
            _print_text("" if repeated else step.text)
        if step.predict:
            choices = "".join(f"\n- {each}" for each in getattr(step.predict, "choices", ()))
            _print_text(f"Predict: {step.predict.ask.strip()}{choices}")
        if outcome := outcomes.get(number):
            click.echo()
            _print_outcome("", outcome)
            _print_text(outcome.finding.sentence if outcome.finding.passed else "")
    for each in results:
        click.echo(f"\n{each.experiment.title}")
        print_results(each)
    click.echo()


def _print_text(text: str) -> None:
    """Refilled, but with each item of a list on lines of its own, and code as it is."""
    text = re.sub(r"\s?!\[\]\(icon:[\w-]+\)", "", text.strip())
    for paragraph in filter(None, re.split(r"\n\s*\n", text)):
        items = re.split(r"\n(?=\s*(?:[-*+] |\d+\. |\|))", paragraph)
        filled = "\n".join(textwrap.fill(" ".join(item.split()), WIDTH) for item in items)
        click.echo("\n" + (paragraph if paragraph.startswith("```") else filled))


def _print_outcome(name: str, outcome: Outcome) -> None:
    passed = outcome.finding.passed
    print_verdict(passed, name + (outcome.shown if passed else outcome.finding.sentence))
