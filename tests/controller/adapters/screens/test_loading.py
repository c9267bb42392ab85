"""Counts a terminal's requests as it loads. The benchmark sends the same for a crowd."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.benchmarks import terminals
from tests.support.screens.browser import figure, fresh_round

FILES_FETCHED = """performance.getEntriesByType("resource")
    .filter((entry) => entry.transferSize > 0 && entry.name.includes("/static/"))
    .map((entry) => new URL(entry.name).pathname)"""


@pytest.fixture
def table(wheel):
    return wheel


def test_a_terminal_fetches_its_files_once_and_its_past_rounds_in_one_request(screens, table):
    table.buy_in("ann", 10_000)
    for _ in range(3):
        table.bet("ann", "red", 500)
        fresh_round(table)
    page = screens.seat("ann")
    assert sorted(set(page.evaluate(FILES_FETCHED))) == sorted(terminals.files(table.http))

    reads = []
    page.on("request", lambda request: request.resource_type == "fetch" and reads.append(request.url))
    with page.expect_response(lambda response: urlsplit(response.url).path == "/v1/rounds"):
        page.reload()
    expect(figure(page, "Balance")).to_be_visible()
    page.wait_for_timeout(300)  # for any request that should not come
    assert page.evaluate(FILES_FETCHED) == []
    assert [url.removeprefix(table.url) for url in reads] == terminals.api_requests("ann")
