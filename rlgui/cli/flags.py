"""The flags that commands share, and those that come from a declaration."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from rlgui.engine.support import InputError, Option
from rlgui.engine.support.text_files import about_to_write
from rlgui.engine.worlds.exchange import parse_settings

FILE = click.Path(dir_okay=False, path_type=Path)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def gamma_flag(command: Any) -> Any:
    """With the flag for a world's other options. `typed` takes both."""
    text = "Change an option of the world, as in heads=0.55."
    command = click.option("--set", "changed", metavar="KEY=VALUE", multiple=True, help=text)(
        command
    )
    return click.option("--gamma", type=float, help="The discount. [default: the world's]")(command)


def output_flags(forms: str, shows: tuple[str, ...]) -> Callable[[Any], Any]:
    out = click.option("--out", type=FILE, help=f"Also write this file: {forms}.")
    text = f"What --out holds. [default: {shows[0]}]"
    show = click.option("--show", type=click.Choice(shows), default=shows[0], help=text)
    white = click.option("--white", is_flag=True, help="Give the picture a white background.")
    return lambda command: json_flag(out(show(white(command))))


def check_out(path: Path | None, forms: tuple[str, ...]) -> None:
    """Refuse before the work is done, not after."""
    if path is None:
        return
    if path.suffix.lower() not in forms:
        raise InputError(f"{path}: the name should end in one of {', '.join(forms)}.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"{path}: its folder does not exist.")
    click.get_current_context().with_resource(about_to_write(path))


def flag_for(option: Option) -> click.Option:
    """Flags have no default of their own, so that a file's [run] table shows through."""
    name = option.name.replace("_", "-")
    default = "auto" if option.default is None else str(option.default).lower()
    text = f"{option.help} [default: {default}]"
    if option.type is bool:
        return click.Option([f"--{name}/--no-{name}"], default=None, help=text)
    kind = click.Choice(option.choices) if option.choices else None
    # The declaration parses the text, so that its complaint is the same as for a file.
    metavar = None if kind else {str: "TEXT", int: "N"}.get(option.type, "X")
    return click.Option([f"--{name}"], type=kind, metavar=metavar, help=text)


def typed(changed: Sequence[str] = (), **options: Any) -> dict[str, Any]:
    rules = {key.replace("-", "_"): value for key, value in parse_settings(changed).items()}
    return rules | {name: value for name, value in options.items() if value is not None}
