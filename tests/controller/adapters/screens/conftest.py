from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser

from simulators.live import LiveTable
from tests.support.browser import Screens, chromium, fresh_round


# Not for the whole session: while Playwright runs, no other test in the process can start an event loop.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as running:
        yield running


@pytest.fixture
def screens(browser: Browser, table: LiveTable) -> Iterator[Screens]:
    """A new window on the module's table, in a new round."""
    fresh_round(table)
    window = Screens(browser, table)
    yield window
    window.context.close()
    assert window.mishaps == []
