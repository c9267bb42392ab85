"""The display of an untimed roulette table."""

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable
from tests.support.screens.browser import headline


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    untimed = {"betting_seconds": "untimed", "result_seconds": 0}
    with LiveTable(tmp_path_factory.mktemp("floor"), table=untimed) as live:
        yield live


def test_it_shows_last_hot_and_cold_numbers_and_the_limits_of_the_day(screens, table):
    sign = screens.open("display")
    for pocket in ("17", "17", "0"):
        number = table.wait_for("betting")["round"]
        table.spin(pocket)
        table.wait_for_round(number)
    expect(sign.get_by_label("Recent results").locator(".pocket")).to_have_text(["0", "17", "17"])
    expect(sign.get_by_label("Hot numbers").locator("li")).to_have_text(["172×", "01×"])  # noqa: RUF001
    expect(sign.get_by_label("Cold numbers").locator(".pocket")).to_have_count(4)
    expect(headline(sign)).to_have_text("Place your bets")
    expect(sign.get_by_role("timer")).to_be_hidden()

    with table.config_path.open("a") as file:
        file.write("[limits]\ninside_max = 77_700\n")
    table.reload()
    table.spin("5")
    expect(sign.get_by_label("Limits")).to_contain_text("777")
    expect(sign.get_by_text("In the last 4 spins")).to_be_visible()
    for width, height in ((1920, 1080), (1080, 1920)):
        sign.set_viewport_size({"width": width, "height": height})
        expect(sign.get_by_label("Cold numbers")).to_be_in_viewport(ratio=1)
        expect(sign.get_by_label("Limits")).to_be_in_viewport(ratio=1)
