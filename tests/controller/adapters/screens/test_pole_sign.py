"""The display of an untimed roulette table."""

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable
from tests.support.screens.browser import headline
from tests.support.screens.fit import SIZES, misfits, resize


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
    expect(sign.get_by_label("Shares").locator("dl > div:visible")).to_have_text(
        ["Red0%", "Zero33%", "Black67%", "Odd67%", "Even0%", "1 to 1867%", "19 to 360%"]
    )
    expect(headline(sign)).to_have_text("Place your bets")
    expect(sign.get_by_role("timer")).to_be_hidden()

    with table.config_path.open("a") as file:
        file.write("[limits]\ninside_max = 77_700\n")
    table.reload()
    table.spin("5")
    expect(sign.get_by_label("Limits")).to_contain_text("777")
    expect(sign.get_by_text("In the last 4 spins")).to_be_visible()
    last, hottest = (
        sign.get_by_label(name).get_by_role("img").first for name in ("Last number", "Hot numbers")
    )
    expect(last).to_have_accessible_name("5 red")
    for size in ("1920x1080", "1080x1920"):
        resize(sign, SIZES[size])
        assert last.bounding_box()["height"] > 3 * hottest.bounding_box()["height"]
        assert misfits(sign) == []
