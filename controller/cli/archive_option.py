"""The option by which a command is given archives."""

from pathlib import Path
from typing import Annotated

import typer

ArchiveDirs = Annotated[
    list[Path] | None,
    typer.Option("--archive", metavar="DIR", help="A folder of archives. It may be given more than once."),
]
