"""The command line. Only opening the window needs a display."""

import errno
import io
import sys
from typing import Any

import click

from rlgui.cli.check import check_answer
from rlgui.cli.compare import compare
from rlgui.cli.exchange import export_world, import_world
from rlgui.cli.figure import figure
from rlgui.cli.lesson import check_lessons
from rlgui.cli.listing import list_all
from rlgui.cli.solve import run, solve
from rlgui.engine.runs.world_file import built_in_worlds
from rlgui.engine.support.errors import InputError, unknown
from rlgui.engine.support.relative_paths import is_file
from rlgui.engine.worlds.exchange import is_environment_id


class Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """A first word that is no command is a world to open."""
        if args[0] in self.commands:
            return super().resolve_command(ctx, args)
        if (
            args[0] in built_in_worlds()
            or is_file(args[0])
            or "." in args[0]
            or is_environment_id(args[0])
        ):
            return "open", open_window, args
        raise unknown("command, world or file", args[0], [*self.commands, *built_in_worlds()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, MemoryError) as error:
            click.echo(f"rlgui: {str(error) or 'there is not enough memory for this.'}", err=True)
            ctx.exit(2)
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
                error.errno = errno.EPIPE  # its word for a closed pipe, which Click ends quietly
            raise


@click.command("open")
@click.argument("world", required=False)
def open_window(world: str | None) -> None:
    """Open the window."""
    from rlgui.app.launch import launch

    sys.exit(launch(world))


@click.group(
    "rlgui",
    cls=Commands,
    commands=[
        list_all,
        solve,
        run,
        compare,
        check_lessons,
        figure,
        import_world,
        export_world,
        check_answer,
    ],
    invoke_without_command=True,
    subcommand_metavar="[WORLD | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="rlgui")
@click.pass_context
def commands(ctx: click.Context) -> None:
    """See reinforcement learning work. With no command it opens the window, on WORLD if given."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(open_window)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # arrows and γ, whatever the locale
            stream.reconfigure(encoding="utf-8")
    commands()
