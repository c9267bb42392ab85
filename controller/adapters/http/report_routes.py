"""The figures of gaming days, and a round's dispute file."""

import threading
import time
from functools import partial
from typing import Annotated

from fastapi import Path, Query

from controller.adapters.http.api import Api, Json
from controller.adapters.http.limits import try_later
from controller.core.actors import SUPERVISOR
from controller.core.commands.base import RoundNumber
from controller.core.refusal import Refusal
from controller.reports.dispute import DisputeFile, make_dispute_file
from controller.reports.figures import Report
from controller.reports.report import make_report
from controller.reports.report_process import Work, run_in_process
from drivers.errors import UserError

AT_ONCE = 2

_DAY = "A gaming day: `2027-01-15`, `today` or `yesterday`."
Day = Annotated[str | None, Query(max_length=20, description=_DAY)]


def add_routes(api: Api) -> None:
    running = threading.BoundedSemaphore(AT_ONCE)

    def answer(work: Work) -> Json:
        if not running.acquire(blocking=False):
            raise try_later("busy", f"{AT_ONCE} reports are being made already. Ask again shortly.", 503)
        try:
            made = run_in_process(work, api.table.config.journal_path, api.table.config.archive_dirs())
        finally:
            running.release()
        with api.journal():  # which waits until all that was read may be told
            return Json(made)

    @api.route("GET", "report", [SUPERVISOR], Report)
    def read_report(day: Day = None, from_day: Day = None, to_day: Day = None) -> Json:
        """The figures and exceptions of one gaming day or of a range. By default, yesterday's."""
        days, now = api.table.config.gaming_days, time.time()
        try:
            first, last = days.to_report(day, from_day, to_day, now)
        except UserError as error:
            raise Refusal("bad_request", str(error), 422) from None
        return answer(partial(make_report, days=days, first=first, last=last, now=now))

    @api.route("GET", "rounds/{n}/dispute", [SUPERVISOR], DisputeFile)
    def read_dispute_file(n: Annotated[RoundNumber, Path()]) -> Json:
        """A round's bets, events, evidence, corrections and rules, with the chain's hashes."""
        return answer(partial(make_dispute_file, number=n, now=time.time()))
