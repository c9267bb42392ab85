import contextlib
import gc
import itertools
import signal

import pytest
from hypothesis import HealthCheck, settings

from controller.journal.verify import verify_journal
from simulators.virtual import VirtualTable
from tests.support.system.programs import find_program

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and the programs that we interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)  # before -m picks the tests
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("integration")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk every test and all that they import


def pytest_runtest_setup(item):
    for mark in item.iter_markers("integration"):
        for program in mark.args:
            find_program(program)


@pytest.fixture
def virtual(tmp_path):
    """Makes open tables on a virtual clock, where `a` and `b` hold 100,000. Each must verify at the end."""
    numbers = itertools.count()
    tables = []
    with contextlib.ExitStack() as stack:

        def make(game="roulette", **sections):
            table = stack.enter_context(VirtualTable(tmp_path / f"table-{next(numbers)}", game, **sections))
            tables.append(table)
            table.open()
            table.buy_in("a", 100_000)
            table.buy_in("b", 100_000)
            return table

        yield make
        for table in tables:
            verified = verify_journal(table.config.journal_path).state
            assert verified.ledger.balances == table.engine.table.state.ledger.balances
            assert sum(sum(owners.values()) for owners in verified.ledger.balances.values()) == 0
