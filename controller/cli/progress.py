"""Shows how far a long command has got, to someone at a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console

from controller.journal.reader import Progress


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress]:
    """A bar for each task, on standard error, gone at the end. A pipe or a log gets nothing."""
    bars = rich.progress.Progress(
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not (wanted and sys.stderr.isatty()),
    )
    tasks: dict[str, rich.progress.TaskID] = {}

    def show(task: str, done: int, total: int) -> None:
        if task not in tasks:
            for earlier in tasks.values():
                bars.update(earlier, visible=False)
            tasks[task] = bars.add_task(task)
        bars.update(tasks[task], completed=done, total=total, visible=True)

    with bars:
        yield show
