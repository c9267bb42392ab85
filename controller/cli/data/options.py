"""What the commands that read a journal share: the choice of days, the journal, and where to write."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer

from controller.config.model import Config
from controller.journal.reader import JournalReader, open_reader
from controller.journal.schema import explaining_errors
from controller.tools.data.files import new_file

Day = Annotated[
    str | None, typer.Option("--day", metavar="DAY", help="One gaming day: 2027-01-15, today or yesterday.")
]
FromDay = Annotated[str | None, typer.Option("--from-day", "--from", metavar="DAY", help="The first day.")]
ToDay = Annotated[str | None, typer.Option("--to-day", "--to", metavar="DAY", help="The last day.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="A new file. By default it is printed.")
]
ArchiveDirs = Annotated[
    list[Path] | None,
    typer.Option("--archive", metavar="DIR", help="A folder of archives. It may be given more than once."),
]


@contextmanager
def journal_of(config: Config, archives: list[Path] | None) -> Iterator[JournalReader]:
    path = config.journal_path
    with explaining_errors(path), closing(open_reader(path, config.archive_dirs(archives))) as journal:
        yield journal


@contextmanager
def opened(output: Path | None, *journals: Path) -> Iterator[TextIO]:
    """UTF-8, whatever the locale."""
    if output is None:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
            yield out
    else:
        with new_file(output, *journals) as partial, partial.open("w", encoding="utf-8", newline="") as out:
            yield out
