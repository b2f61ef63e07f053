"""`rlgui lesson`."""

import textwrap
from dataclasses import asdict

import click

from rlgui.cli.compare import print_results, run_with_progress, threads_flag
from rlgui.cli.flags import json_flag
from rlgui.cli.printing import print_json
from rlgui.engine.experiments import Finding, Lesson, Results, built_in_lessons, judge, load_lesson
from rlgui.engine.support import InputError, place

WIDTH = 88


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
            results = [run_with_progress(each, threads) for each in lesson.experiments]
        findings = judge(lesson, results)
        passed = [finding.passed for finding in findings]
        checks = list(map(asdict, findings))
        report = {"name": source, "title": lesson.title, "passed": all(passed)}
        reports.append(report | {"checks": checks})
        verdicts += passed
        if not as_json:
            _print_lesson(lesson, results, findings, full=not every)
    if as_json:
        print_json({"passed": all(verdicts), "lessons": reports})
    else:
        click.echo(f"Checks passed: {sum(verdicts)} of {len(verdicts)}.")
    click.get_current_context().exit(0 if all(verdicts) else 1)


def _print_lesson(lesson: Lesson, results: list[Results], found: list[Finding], full: bool) -> None:
    click.echo(lesson.title)
    if full:
        for paragraph in (lesson.question, *lesson.text.split("\n\n")):
            click.echo("\n" + textwrap.fill(paragraph, WIDTH))
        for each in results:
            click.echo(f"\n{each.experiment.title}")
            print_results(each)
        click.echo()
    for finding in found:
        _print_item("  ok    " if finding.passed else "  FAIL  ", finding.sentence)
    if full and lesson.try_next:
        click.echo("\nThings to try")
        for idea in lesson.try_next:
            _print_item("  - ", idea)
    click.echo()


def _print_item(mark: str, text: str) -> None:
    click.echo(textwrap.fill(text, WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark)))
