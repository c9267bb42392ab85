from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser

from simulators.live import LiveTable
from tests.support.screens.browser import UNHURRIED, Screens, chromium, fresh_round
from tests.support.screens.staffed import StaffedTable


# Not for the whole session: while Playwright runs, no other test in the process can start an event loop.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as running:
        yield running


def window_on(browser: Browser, table: LiveTable, **options: bool) -> Iterator[Screens]:
    fresh_round(table)
    window = Screens(browser, table, **options)
    yield window
    window.context.close()
    assert window.mishaps == []


@pytest.fixture
def screens(browser: Browser, table: LiveTable) -> Iterator[Screens]:
    """A new window on the module's table, in a new round."""
    yield from window_on(browser, table)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory: pytest.TempPathFactory) -> Iterator[StaffedTable]:
    rules = {"zero_rule": "en_prison", "dolly": "croupier"}
    with StaffedTable(tmp_path_factory.mktemp("wheel"), table=UNHURRIED, roulette=rules) as live:
        yield live


@pytest.fixture(scope="module")
def shoe(tmp_path_factory: pytest.TempPathFactory) -> Iterator[StaffedTable]:
    rules = {"decks": 6, "shuffle": "cut_card"}
    folder = tmp_path_factory.mktemp("shoe")
    # This seed's scanner sends plain lines, which the last release can read too.
    with StaffedTable(folder, "red_dog", seed=1, table=UNHURRIED, red_dog=rules) as live:
        yield live


@pytest.fixture
def at_wheel(browser: Browser, wheel: StaffedTable) -> Iterator[Screens]:
    """Like `screens`, with every pause that a real screen makes."""
    yield from window_on(browser, wheel, pauses=True)


@pytest.fixture
def at_shoe(browser: Browser, shoe: StaffedTable) -> Iterator[Screens]:
    yield from window_on(browser, shoe, pauses=True)
