"""The pit's reports and dispute files, from a real table in a real browser."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable, new_id
from tests.support.screens.browser import UNHURRIED, figure, press

REASON = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Round 1 is lost with 7.00 on it, and round 2 is void. No day can end while the tests run."""
    hour = (datetime.now(UTC).hour + 12) % 24
    settings = UNHURRIED | {"day_starts": f"{hour}:00", "result_seconds": 0}
    with LiveTable(tmp_path_factory.mktemp("table"), "red_dog", table=settings) as live:
        live.open()
        live.buy_in("ann", 5000)
        live.wait_for("betting", 1)
        live.bet("ann", "ante", 700)
        for card in ("9C", "JD", "2S"):
            live.shoe.scan(card)
        live.wait_for("betting", 2)
        live.post("supervisor", "/v1/table/void", id=new_id(), round=2, reason=REASON)
        yield live


def test_the_pit_reads_a_week_and_prints_it(screens):
    pit = screens.open("pit")
    press(pit, "Reports")
    expect(figure(pit, "= Closing")).to_have_text("43.00")
    expect(pit.locator(".exceptions")).to_contain_text(REASON)
    press(pit, "7 days")
    expect(pit.locator(".hold-plot .bar")).to_have_count(7)
    heights = pit.locator(".hold-plot .bar").evaluate_all("(bars) => bars.map((bar) => bar.getBBox().height)")
    assert [height > 0 for height in heights] == [False] * 6 + [True]

    pit.emulate_media(media="print")
    pit.set_viewport_size({"width": 700, "height": 300})  # as wide as A4's type area
    expect(pit.locator("aside")).to_be_hidden()
    expect(pit.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    whole = pit.evaluate(
        "() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    )
    foot = pit.locator(".sheet .head").bounding_box()
    assert whole[0] == 700 and 300 < foot["y"] < whole[1]


def test_days_in_the_wrong_order_are_explained(screens):
    pit = screens.open("pit")
    press(pit, "Reports")
    expect(figure(pit, "Handle")).to_have_text("7.00")
    pit.get_by_label("Last day").fill("2001-01-01")
    press(pit, "Show")
    expect(pit.locator(".sheet")).to_contain_text("comes after the last, 2001-01-01")
    expect(pit.get_by_role("button", name="Print")).to_be_disabled()


def test_a_click_saves_the_dispute_file(screens):
    pit = screens.open("pit")
    press(pit, "Reports")
    press(pit.locator(".exceptions"), "Round 2")
    expect(pit.locator(".recall h2")).to_contain_text("Round 2")
    with pit.expect_download() as saving:
        press(pit, "Dispute file")
    file = json.loads(Path(saving.value.path()).read_text())
    assert saving.value.suggested_filename == "red-dog-1-round-2.json"
    assert file["events"][-1]["reason"] == REASON and file["software"]["digest"]


def test_only_a_supervisor_may_ask(table):
    for path in ("/v1/report", "/v1/rounds/1/dispute"):
        assert {table.request(who, "GET", path).status_code for who in ("platform", "croupier")} == {403}
    assert table.request("supervisor", "GET", "/v1/rounds/99/dispute").json()["error"] == "unknown_round"
    too_many = table.request("supervisor", "GET", "/v1/report?from_day=2001-01-01")
    assert (too_many.status_code, "366 days" in too_many.json()["message"]) == (422, True)
