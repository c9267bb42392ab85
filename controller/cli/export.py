"""`tableside export`."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TextIO

import typer

from controller.cli.app import ConfigFile
from controller.config.load import load_config
from controller.journal.reader import JournalReader, open_reader
from controller.journal.schema import unusable
from controller.tools.data import formats, rows
from controller.tools.data.files import new_file
from drivers.errors import UserError

LAST_ROUND = 2**53


class Subject(StrEnum):
    rounds = "rounds"
    bets = "bets"
    events = "events"


class Format(StrEnum):
    csv = "csv"
    jsonl = "jsonl"


def export(
    subject: Annotated[Subject, typer.Argument(case_sensitive=False, help="What to export.")],
    config: ConfigFile,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A new file. By default it is printed."),
    ] = None,
    chosen: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default csv, or jsonl for a FILE so named."),
    ] = None,
    from_round: Annotated[
        int, typer.Option(min=0, max=LAST_ROUND, show_default=False, help="The first round.")
    ] = 0,
    to_round: Annotated[int, typer.Option(min=0, show_default=False, help="The last round.")] = LAST_ROUND,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="With events: add sensor timings and burnt cards.")
    ] = False,
) -> None:
    """Write rounds, bets or events as CSV or JSON Lines. Safe beside a running table."""
    if from_round > to_round:
        raise UserError(f"--from-round {from_round} comes after --to-round {to_round}.")
    if evidence and subject is not Subject.events:
        raise UserError("--evidence goes with `export events` only.")
    path, span = load_config(config).journal_path, rows.Span(from_round, to_round)
    named_json = output is not None and output.suffix.lower() in (".jsonl", ".ndjson", ".json")
    as_json = chosen is Format.jsonl if chosen else named_json
    try:
        with closing(open_reader(path)) as journal, _opened(output, path) as out:
            _write(journal, subject, span, evidence, as_json, out)
    except sqlite3.Error as error:
        raise unusable(path, error) from None


def _write(
    journal: JournalReader, subject: Subject, span: rows.Span, evidence: bool, as_json: bool, out: TextIO
) -> None:
    match subject:
        case Subject.rounds:
            found, columns = rows.rounds(journal, span), rows.ROUND_COLUMNS
        case Subject.bets:
            found, columns = rows.bets(journal, span), rows.BET_COLUMNS
        case Subject.events:
            found, columns = rows.events(journal, span, evidence), list(formats.EVENT_COLUMNS)
            found = found if as_json else formats.flat_events(found)
    if as_json:
        formats.write_json_lines(found, out)
    else:
        formats.write_csv(found, columns, out)


@contextmanager
def _opened(output: Path | None, journal: Path) -> Iterator[TextIO]:
    """UTF-8, whatever the locale."""
    if output is None:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
            yield out
    else:
        with new_file(output, journal) as partial, partial.open("w", encoding="utf-8", newline="") as out:
            yield out
