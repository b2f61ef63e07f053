"""`rlgui check`."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from rlgui.cli.flags import FILE, flag_for, gamma_flag, json_flag, typed
from rlgui.cli.printing import print_json, print_table
from rlgui.engine import api
from rlgui.engine.grading.verdict import CheckOptions
from rlgui.engine.runs import plain
from rlgui.engine.support import number

MOST_LISTED = 20


@click.command("check")
@click.argument("world")
@click.argument("file", type=FILE)
@gamma_flag
@json_flag
def check_answer(world: str, file: Path, as_json: bool, **options: Any) -> None:
    """Compare a table of values with the right one. Exits with 1 if it differs."""
    verdict = api.check(world, file, **typed(**options))
    theirs, right, wrong = verdict.theirs, verdict.right, np.flatnonzero(verdict.differs)
    if as_json:
        facts = {"ok": verdict.ok, "states": verdict.model.labels}
        facts |= {"theirs": plain(theirs), "right": plain(right)}
        print_json(facts | {"differs": verdict.differs.tolist(), "notes": verdict.sentences})
    else:
        label, listed = verdict.model.label, wrong[:MOST_LISTED]
        if rows := [(label(s), number(theirs[s], 7), number(right[s], 7)) for s in listed]:
            print_table([("state", "yours", "right"), *rows])
            click.echo(f"… and {len(wrong) - len(rows):,} more\n" if len(wrong) > len(rows) else "")
        click.echo("\n".join(verdict.sentences))
    click.get_current_context().exit(0 if verdict.ok else 1)


check_answer.params[2:2] = map(flag_for, CheckOptions.options().values())
