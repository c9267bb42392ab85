"""The figures of gaming days, and a round's dispute file."""

import time
from functools import partial
from typing import Annotated

from msgspec import Meta, field

from controller.adapters.http import limits
from controller.adapters.http.api import Api
from controller.adapters.http.routing import Caller, Routes
from controller.core.actors import (
    SUPERVISOR,
)
from controller.core.commands.base import Body, RoundNumber
from controller.core.refusal import Refusal
from controller.reports.dispute import DisputeFile, make_dispute_file
from controller.reports.figures import Report
from controller.reports.report import make_report
from controller.reports.report_process import Work, run_in_process
from controller.reports.totals import MissingTable, TableFigures, Totals, add_up
from drivers.errors import UserError

Day = Annotated[str, Meta(max_length=20, description="A gaming day: `2027-01-15`, `today` or `yesterday`.")]

routes = Routes()


class Reports(Body):
    tables: Annotated[
        list[TableFigures],
        Meta(description="Each table's reply to `GET /v1/report`. Leave out its `days` and `exceptions`."),
    ]
    missing: list[MissingTable] = field(default_factory=list)


@routes.add("GET", "report", [SUPERVISOR], reply=Report)
def read_report(
    api: Api, caller: Caller, day: Day | None = None, from_day: Day | None = None, to_day: Day | None = None
) -> bytes:
    """The figures and exceptions of one gaming day or of a range. By default, yesterday's."""
    days, now = api.table.config.gaming_days, time.time()
    try:
        first, last = days.to_report(day, from_day, to_day, now)
    except UserError as error:
        raise Refusal("bad_request", str(error), 422) from None
    state_dir = api.table.config.table.state_dir
    return _run(api, partial(make_report, days=days, first=first, last=last, now=now, state_dir=state_dir))


@routes.add("POST", "report/totals", [SUPERVISOR])
def add_up_reports(api: Api, caller: Caller, body: Reports) -> Totals:
    """Adds up several tables' reports by currency and by croupier. It reads and changes nothing here."""
    try:
        return add_up(body.tables, body.missing)
    except UserError as error:
        raise Refusal("bad_request", str(error), 422) from None


@routes.add("GET", "rounds/{n}/dispute", [SUPERVISOR], reply=DisputeFile)
def read_dispute_file(api: Api, caller: Caller, n: RoundNumber) -> bytes:
    """A round's bets, events, evidence, corrections and rules, with the chain's hashes."""
    return _run(api, partial(make_dispute_file, number=n, now=time.time()))


def _run(api: Api, work: Work) -> bytes:
    if not api.reports_running.acquire(blocking=False):
        raise limits.try_later("busy", f"{limits.REPORTS_AT_ONCE} reports are being made already.", 503)
    try:
        made = run_in_process(work, api.table.config.journal_path, api.table.config.archive_dirs())
    finally:
        api.reports_running.release()
    with api.journal():  # waits until the replica has all that was read
        return made
