from contextlib import closing
from datetime import date, datetime

import pytest

from controller.journal.reader import open_reader
from controller.reports.report import make_report


@pytest.fixture
def report_of():
    """As of the virtual table's own clock, whose first day is 2027-01-15."""

    def make(table, first="2027-01-15", last=None):
        days = date.fromisoformat(first), date.fromisoformat(last or first)
        with closing(open_reader(table.config.journal_path)) as journal:
            return make_report(journal, table.config.gaming_days, *days, table.clock.time())

    return make


@pytest.fixture
def set_clock():
    def step(table, stamp):
        table.clock.epoch = datetime.fromisoformat(stamp).timestamp() - table.clock.now

    return step
