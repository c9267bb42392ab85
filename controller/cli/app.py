"""What both commands share: loading one subcommand at a time, and errors without tracebacks."""

import gc
import importlib
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from drivers.errors import UserError

ConfigFile = Annotated[Path, typer.Option("--config", "-c", help="The table's TOML file.", metavar="FILE")]
OptionalConfigFile = Annotated[
    Path | None, typer.Option("--config", "-c", help="The table's TOML file.", metavar="FILE")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON for a program to read.")]

HELP_GROUPS = {
    "controller.cli.setup": "Set up a table",
    "controller.cli.operate": "Run and watch it",
    "controller.cli.data": "Read and keep its records",
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tableside {version('tableside')}")
        raise typer.Exit


def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


class _StrictCommand(TyperCommand):
    """Refuses an option that is given twice. By default only the last would count, in silence."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            if given.count(option) > 1 and not option.multiple:
                ctx.fail(f"{option.opts[0]} is given more than once. Run the command once for each.")
        return super().parse_args(ctx, args)


@contextmanager
def loading_code() -> Iterator[None]:
    """Code is never garbage, and the collector would spend a quarter of a short command in walking it."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def run_command(name: str, summary: str, commands: Mapping[str, str]) -> None:
    """Runs a subcommand. `commands` maps each to the module holding a function of the same name."""
    app = typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.callback()(_options)
    # Importing only what was asked for keeps the statistics and USB libraries out of the service.
    asked = [word for word in sys.argv[1:2] if word in commands]
    with loading_code():
        for command in asked or commands:
            module = importlib.import_module(commands[command])
            group = HELP_GROUPS.get(module.__package__ or "")
            app.command(command, cls=_StrictCommand, rich_help_panel=group)(
                getattr(module, command.replace("-", "_"))
            )
    try:
        app(prog_name=name)
    except UserError as error:
        print(f"{name}: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"{name}: {where}{error.strerror or error}")
