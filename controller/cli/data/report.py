"""`tableside report`."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, TextIO

import typer
from rich.console import Console, RenderableType

from controller.cli.app import AsJson
from controller.cli.data.options import ArchiveDirs, Day, FromDay, Output, ToDay, journal_of, opened
from controller.cli.progress import progress_bar
from controller.config.load import load_config
from controller.core.commands.base import Reply
from controller.reports import figures
from controller.reports.exceptions import ReportException
from controller.reports.report import make_report
from controller.reports.totals import Figures, MissingTable, Totals, add_up
from controller.tools.data import formats
from controller.tools.data.report_tables import floor_tables, tables
from drivers.errors import UserError

WIDE = 200  # columns, where no terminal sets the width

Format = Literal["table", "json", "csv"]
Part = Literal["days", "croupiers", "exceptions", "totals"]
COLUMNS = {
    "days": ("day", *figures.Period.__annotations__),
    "croupiers": ("croupier", *figures.Play.__annotations__),
    "exceptions": tuple(ReportException.__annotations__),
}
SUMS = tuple(name for name in figures.Play.__annotations__ if name in Figures.__annotations__)
FLOOR_COLUMNS = COLUMNS | {"croupiers": ("croupier", *SUMS), "totals": SUMS}

ConfigFiles = Annotated[
    list[Path],
    typer.Option("--config", "-c", metavar="FILE", help="A table's TOML file. Several are added up."),
]


def report(
    configs: ConfigFiles,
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
    if part == "totals" and len(configs) == 1:
        raise UserError("--part totals adds up several tables. Give --config for each.")
    now, several = time.time(), len(configs) > 1
    missing: list[MissingTable] = []

    @contextmanager
    def reading(table: str) -> Iterator[None]:
        """Among several tables, one that cannot be read is named, and the others go on."""
        try:
            yield
        except (UserError, OSError) as error:
            if not several:
                raise
            missing.append(MissingTable(table=table, problem=" ".join(str(error).split())))

    loaded, reports = [], []
    for path in configs:
        with reading(path.stem):
            loaded.append(load_config(path, needs_driver=False))
    # "Yesterday" is not the same date everywhere. The earliest is one that every table has finished.
    dates = [table.gaming_days.to_report(day, from_day, to_day, now) for table in loaded]
    for table in loaded:
        with reading(table.table.id), journal_of(table, archive) as journal, progress_bar() as progress:
            days, state_dir = table.gaming_days, table.table.state_dir
            reports.append(make_report(journal, days, *min(dates), now, progress, state_dir))
    if reports:
        totals = add_up(reports, missing)
        with opened(output, *(table.journal_path for table in loaded)) as out:
            if several:
                _write_floor(reports, totals, form, part or "days", out)
            else:
                _write(reports[0], form, part or "days", out)
    if missing:
        problems = "".join(f"\n  {each['table']}: {each['problem']}" for each in missing)
        raise UserError(f"The figures of these tables are missing:{problems}")


def _write(made: figures.Report, form: str, part: Part, out: TextIO) -> None:
    match form:
        case "json":
            out.write(json.dumps(made) + "\n")
        case "csv":
            formats.write_csv(
                _rows(made, part), ["table", "currency", *COLUMNS[part], "currency_digits"], out
            )
        case "table":
            _print(tables(made), out)


def _write_floor(reports: list[figures.Report], totals: Totals, form: str, part: Part, out: TextIO) -> None:
    match form:
        case "json":
            out.write(json.dumps({"tables": reports, **totals}) + "\n")
        case "csv":
            columns = ["table", "currency", *FLOOR_COLUMNS[part], "currency_digits", "problem"]
            rows = [*_floor_rows(reports, totals, part), *totals["missing"]]
            formats.write_csv((dict.fromkeys(columns) | dict(row) for row in rows), columns, out)
        case "table":
            _print(floor_tables(reports, totals), out)


def _rows(made: Mapping[str, Any], part: Part) -> list[Reply]:
    labels = {name: made[name] for name in ("table", "currency", "currency_digits")}
    return [labels | row for row in made[part]]


def _floor_rows(reports: list[figures.Report], totals: Totals, part: Part) -> list[Reply]:
    """A row that is a sum names all its tables."""
    if part in ("days", "exceptions"):
        return [row for made in reports for row in _rows(made, part)]
    sums = totals["croupiers"] if part == "croupiers" else totals["currencies"].values()
    return [{**row, "table": " ".join(row["tables"])} for row in sums]


def _print(parts: Iterable[RenderableType], out: TextIO) -> None:
    Console(file=out, width=None if out.isatty() else WIDE).print(*parts, sep="\n")
