"""Keeps the house's takings as the gaming day began, so that the day's hold costs no report."""

import asyncio
import logging
import time
from datetime import date
from functools import partial
from subprocess import CalledProcessError

from controller.core.refusal import Refusal
from controller.reports.accounts import takings_at
from controller.reports.report_process import run_in_process
from controller.runtime.settings import TableConfig

log = logging.getLogger(__name__)

RETRY_SECONDS = 60


class DayOpening:
    """Reads the journal once a day, in another process, and only if somebody asks."""

    def __init__(self, config: TableConfig) -> None:
        self._config = config
        self._known: dict[date, int] = {}
        self._reading: asyncio.Task[None] | None = None

    def takings(self) -> int | None:
        """Returns None until they have been read."""
        today = self._config.gaming_days.day_at(time.time())
        if today not in self._known and (self._reading is None or self._reading.done()):
            self._reading = asyncio.create_task(self._read(today))
        return self._known.get(today)

    async def _read(self, day: date) -> None:
        config, days = self._config, self._config.gaming_days
        work = partial(takings_at, days=days, seconds=days.start_of(day))
        try:
            read = await asyncio.to_thread(
                run_in_process, work, config.journal_path, config.archive_dirs(), None
            )
        except (Refusal, CalledProcessError, OSError) as error:
            log.warning("The floor page cannot be given the day's hold: %s", error)
            await asyncio.sleep(RETRY_SECONDS)
        else:
            self._known = {day: int(read)}
