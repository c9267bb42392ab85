"""The pit can find things again."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from simulators.live import new_id
from tests.support.screens.browser import Screens, confirm, figure, fresh_round, press, search

ZONE = "Asia/Jakarta"


@pytest.fixture
def pit(browser, wheel):
    fresh_round(wheel)
    window = Screens(browser, wheel, timezone_id=ZONE)
    yield window.open("pit")
    window.context.close()
    assert window.mishaps == []


def in_minutes(minutes):
    """As the table's clock shows it, and not the browser's."""
    return f"{datetime.now(UTC) + timedelta(minutes=minutes):%Y-%m-%dT%H:%M}"


def test_a_reason_outlasts_a_reload_and_the_log_is_filtered_paged_and_linked(pit, wheel):
    number = wheel.view["round"]
    wheel.call("void", "other supervisor", reason="Spilt drink")
    confirm(pit, "Close table", "Felt is wet")
    pit.reload()
    expect(pit.locator(".activity")).to_contain_text("Felt is wet")
    for _ in range(30):
        for who in ("croupier", "other croupier"):
            wheel.post(who, "/v1/table/sign-in", id=new_id())

    rows = pit.locator(".entries tbody tr")
    press(pit, "Log")
    expect(rows).to_have_count(50)
    press(pit, "Earlier")
    expect(rows.filter(has_text="Felt is wet")).to_contain_text("pit-1")
    search(pit, by="croupier-2")
    expect(rows).to_have_count(30)
    search(pit, since=in_minutes(2))
    expect(pit.locator(".entries")).to_contain_text("Nothing in the log matches")
    search(pit, kind="void", since=in_minutes(-30), until=in_minutes(2))
    expect(rows.first).to_contain_text("pit-2Round void: Spilt drink")
    press(rows.first, f"Round {number}")
    expect(pit.locator(".recall h2")).to_contain_text(f"Round {number}")


def test_rounds_are_found_by_player_and_time_with_that_players_money(pit, wheel):
    for player in ("ada", "bea"):
        wheel.buy_in(player, 1000)
        wheel.bet(player, "17", 100)
    wheel.bet("ada", "red", 500)
    number = wheel.view["round"]
    wheel.land("17")
    fresh_round(wheel)
    wheel.land("8")

    rounds = pit.locator(".round-list li")
    search(pit, player="ada", at=in_minutes(0))
    expect(rounds).to_have_count(1)
    expect(rounds).to_contain_text([f"Round {number}"])
    expect(rounds).to_contain_text(["Staked 6, paid 36"])
    expect(figure(pit, "Balance now")).to_have_text("40.00")
    expect(pit.locator(".recall .bets td:first-child")).to_have_text(["ada", "ada"])
    search(pit, player="bea", at=in_minutes(-60))
    expect(rounds).to_contain_text(["Staked 1, paid 36"])
