"""`rlgui check`."""

from pathlib import Path

import click
import numpy as np

from rlgui.cli.printing import FILE, json_flag, print_json, print_table
from rlgui.cli.solve import gamma_flag
from rlgui.engine import api
from rlgui.engine.algorithms.machinery.options import POLICY_FORMS
from rlgui.engine.grading.likely_causes import ORDERS
from rlgui.engine.runs.result import plain
from rlgui.engine.support import number

MOST_LISTED = 20


@click.command("check")
@click.argument("world")
@click.argument("file", type=FILE)
@click.option("--policy", default="optimal", show_default=True, help=f"One of: {POLICY_FORMS}.")
@click.option("--sweeps", type=int, metavar="K", help="Compare with the values after K sweeps.")
@click.option(
    "--order", type=click.Choice(ORDERS), default=ORDERS[0], show_default=True, help="Of --sweeps."
)
@click.option(
    "--tolerance",
    type=float,
    metavar="X",
    help="How far a value may be off. [default: the table's rounding]",
)
@click.option("--partial", is_flag=True, help="Accept a table that leaves states out.")
@gamma_flag
@json_flag
def check_answer(
    world: str,
    file: Path,
    policy: str,
    sweeps: int | None,
    order: str,
    tolerance: float | None,
    partial: bool,
    gamma: float | None,
    as_json: bool,
) -> None:
    """Compare a table of values with the right one. Exits with 1 if it differs."""
    changes = {} if gamma is None else {"gamma": gamma}
    verdict = api.check(
        world, file, policy, sweeps, order, tolerance=tolerance, partial=partial, **changes
    )
    if as_json:
        print_json(
            {
                "ok": verdict.ok,
                "states": verdict.model.labels,
                "theirs": plain(verdict.theirs),
                "right": plain(verdict.right),
                "differs": verdict.differs.tolist(),
                "notes": verdict.sentences,
            }
        )
    else:
        wrong = np.flatnonzero(verdict.differs)
        rows = [
            (verdict.model.label(s), number(verdict.theirs[s], 7), number(verdict.right[s], 7))
            for s in wrong[:MOST_LISTED]
        ]
        if rows:
            print_table([("state", "yours", "right"), *rows])
            click.echo(f"… and {len(wrong) - len(rows):,} more\n" if len(wrong) > len(rows) else "")
        click.echo("\n".join(verdict.sentences))
    click.get_current_context().exit(0 if verdict.ok else 1)
