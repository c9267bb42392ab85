"""`tableside report`."""

import json
import time
from typing import Annotated, Literal, TextIO

import typer
from rich.console import Console

from controller.cli.app import AsJson, ConfigFile
from controller.cli.data.options import ArchiveDirs, Day, FromDay, Output, ToDay, journal_of, opened
from controller.cli.progress import progress_bar
from controller.config.load import load_config
from controller.reports import figures
from controller.reports.exceptions import ReportException
from controller.reports.report import make_report
from controller.tools.data import formats
from controller.tools.data.report_tables import tables
from drivers.errors import UserError

WIDE = 200  # columns, where no terminal sets the width

Format = Literal["table", "json", "csv"]
Part = Literal["days", "croupiers", "exceptions"]
COLUMNS = {
    "days": ("day", *figures.Period.__annotations__),
    "croupiers": ("croupier", *figures.Play.__annotations__),
    "exceptions": tuple(ReportException.__annotations__),
}


def report(
    config: ConfigFile,
    day: Day = None,
    from_day: FromDay = None,
    to_day: ToDay = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV for a spreadsheet.")] = False,
    chosen: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default table, or as FILE is named."),
    ] = None,
    part: Annotated[
        Part | None, typer.Option(case_sensitive=False, help="Which rows CSV holds. By default, days.")
    ] = None,
    output: Output = None,
    archive: ArchiveDirs = None,
) -> None:
    """Give the figures and exceptions of gaming days, by default yesterday. Safe beside a running table."""
    asked = {each for each in (chosen, as_json and "json", as_csv and "csv") if each}
    if len(asked) > 1:
        raise UserError("Choose one of --json, --csv and --format.")
    by_name = {".json": "json", ".csv": "csv"}.get(output.suffix.lower() if output else "")
    form = asked.pop() if asked else by_name or "table"
    if part and form != "csv":
        raise UserError("--part goes with --csv only. The other formats hold every part.")
    table, now = load_config(config, needs_driver=False), time.time()
    days = table.gaming_days
    first, last = days.to_report(day, from_day, to_day, now)
    with journal_of(table, archive) as journal, progress_bar() as progress:
        made = make_report(journal, days, first, last, now, progress, table.table.state_dir)
    with opened(output, table.journal_path) as out:
        _write(made, form, part or "days", out)


def _write(made: figures.Report, form: str, part: Part, out: TextIO) -> None:
    match form:
        case "json":
            out.write(json.dumps(made) + "\n")
        case "csv":
            labels = {"table": made["table"], "currency": made["currency"]}
            digits = {"currency_digits": made["currency_digits"]}
            rows = (labels | dict(row) | digits for row in made[part])
            formats.write_csv(rows, [*labels, *COLUMNS[part], *digits], out)
        case "table":
            Console(file=out, width=None if out.isatty() else WIDE).print(*tables(made), sep="\n")
