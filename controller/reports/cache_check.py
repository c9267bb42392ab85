"""`verify` works out again each day that a report would take from the cache."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from pathlib import Path

import msgspec

from controller.core.refusal import Refusal
from controller.journal.reader import JournalReader, no_progress
from controller.journal.records import JournalError
from controller.reports.accounts import clock_of
from controller.reports.day_cache import FILE_NAME, DayCache
from controller.reports.days import ONE_DAY, GamingDays
from controller.reports.report import DayReader
from controller.reports.report_process import run_in_process
from drivers.errors import UserError

DAYS_FILLED = 62  # so that last month's report is quick the first time


@contextmanager
def checking_cache(
    path: Path, archive_dirs: Sequence[Path], days: GamingDays, fill_before: date | None
) -> Iterator[None]:
    """Checks in another process while the block runs. It also adds the days before `fill_before`."""
    cache = path.with_name(FILE_NAME)
    wanted = [fill_before - ONE_DAY * (n + 1) for n in range(DAYS_FILLED)] if fill_before else []
    if not (wanted or cache.exists()):
        yield
        return
    work = partial(check_and_fill, days=days, state_dir=path.parent, wanted=wanted)
    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(run_in_process, work, path, archive_dirs, most_seconds=None)
        yield
    try:
        wrong = msgspec.json.decode(checking.result())
    except Refusal as refusal:
        raise JournalError(f"{cache}: could not be checked. {refusal}") from None
    if wrong:
        raise JournalError(
            f"{cache}: has figures for {', '.join(wrong)} that the records do not lead to. The journal is "
            "sound. Delete that file, and make any report of those days again."
        )


def check_and_fill(
    journal: JournalReader, days: GamingDays, state_dir: Path, wanted: Sequence[date] = ()
) -> list[date]:
    """Returns the days that are wrong."""
    taken_back = clock_of(journal)["taken_back"]
    cache, wrong = DayCache(state_dir, journal, days, taken_back), []
    reader = DayReader(journal, days, taken_back, 0, no_progress)
    for day in sorted({*filter(cache.get, cache.days()), *wanted}):
        with suppress(UserError):  # an archive that is not given, or a bad record, which `verify` names
            kept, (right, final_at) = cache.get(day), reader.read(day)
            if kept is None:
                cache.add(right, final_at)
            elif kept != right:
                wrong.append(day)
    cache.save()
    return wrong
