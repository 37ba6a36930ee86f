"""The entry point: the list of commands, and the one place where errors become exit statuses."""

import io
import sys
import warnings
from functools import cache
from typing import Annotated

import typer

from curvesmith.cli import cores, engine, explore, protection, protocols, research, tools
from curvesmith.cli.output import note
from curvesmith.errors import CurvesmithError, InputError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for module in (engine, protocols, cores, tools, protection, explore, research):
    module.register(app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"curvesmith {version('curvesmith')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Elliptic-curve scalar multiplication, on this CPU or compiled into a SystemVerilog core.

    Exit status: 0 done, 1 a check failed, 2 bad input.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A user's name for a curve or a design may have letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    note_once = cache(note)
    warnings.showwarning = lambda message, *_, **__: note_once(f"warning: {message}")
    try:
        app(prog_name="curvesmith")
    except CurvesmithError as error:
        note(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
