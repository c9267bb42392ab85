"""`tableside export`."""

import time
from typing import Annotated, Literal

import typer

from controller.cli.app import ConfigFile
from controller.cli.data.options import ArchiveDirs, Day, FromDay, Output, ToDay, journal_of, opened
from controller.cli.progress import progress_bar
from controller.config.load import load_config
from controller.tools.data import formats, rows
from drivers.errors import UserError

LAST_ROUND = 2**53


Subject = Literal["rounds", "bets", "events"]


def export(
    subject: Annotated[Subject, typer.Argument(case_sensitive=False, help="What to export.")],
    config: ConfigFile,
    output: Output = None,
    chosen: Annotated[
        Literal["csv", "jsonl"] | None,
        typer.Option("--format", case_sensitive=False, help="By default csv, or jsonl for a FILE so named."),
    ] = None,
    from_round: Annotated[
        int, typer.Option(min=0, max=LAST_ROUND, show_default=False, help="The first round.")
    ] = 0,
    to_round: Annotated[int, typer.Option(min=0, show_default=False, help="The last round.")] = LAST_ROUND,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="With events: add sensor timings and burnt cards.")
    ] = False,
    day: Day = None,
    from_day: FromDay = None,
    to_day: ToDay = None,
    archive: ArchiveDirs = None,
) -> None:
    """Write rounds, bets or events as CSV or JSON Lines. Safe beside a running table."""
    if from_round > to_round:
        raise UserError(f"--from-round {from_round} comes after --to-round {to_round}.")
    if evidence and subject != "events":
        raise UserError("--evidence goes with `export events` only.")
    table = load_config(config, needs_driver=False)
    days = table.gaming_days
    first, last = days.chosen(day, from_day, to_day, time.time())
    named_json = output is not None and output.suffix.lower() in (".jsonl", ".ndjson", ".json")
    as_json = chosen == "jsonl" if chosen else named_json
    with (
        journal_of(table, archive) as journal,
        opened(output, table.journal_path) as out,
        progress_bar(wanted=not out.isatty()) as progress,
    ):
        span = rows.Span(from_round, min(to_round, LAST_ROUND)).within(journal, days, first, last)
        if subject == "rounds":
            found, columns = rows.rounds(journal, span, progress), rows.ROUND_COLUMNS
        elif subject == "bets":
            found, columns = rows.bets(journal, span, progress), rows.BET_COLUMNS
        else:
            found, columns = rows.events(journal, span, evidence, progress), list(formats.EVENT_COLUMNS)
            found = found if as_json else formats.flat_events(found)
        if as_json:
            formats.write_json_lines(found, out)
        else:
            formats.write_csv(found, columns, out)
