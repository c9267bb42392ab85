"""Signing in, losing the controller and leaving, at a double-zero table whose croupier confirms the dolly."""

import re
import signal
from collections.abc import Iterator

import pytest
from playwright.sync_api import expect

from controller.adapters.screens.routes import SCREENS
from simulators.live import LiveTable
from tests.support.screens.browser import (
    UNHURRIED,
    Screens,
    bets_of,
    confirm,
    figure,
    fresh_round,
    headline,
    press,
    tap_between,
)
from tests.support.screens.layout_check import misplaced_spots


@pytest.fixture(scope="module")
def table(tmp_path_factory: pytest.TempPathFactory) -> Iterator[LiveTable]:
    rules = {"wheel": "double_zero", "dolly": "croupier"}
    folder = tmp_path_factory.mktemp("double-zero")
    with LiveTable(folder, table={**UNHURRIED, "currency": "USD"}, roulette=rules) as live:
        yield live


def test_pages_may_load_nothing_from_elsewhere(table: LiveTable) -> None:
    for path in ("", *SCREENS, "static/screen.html", "static/main.js"):
        policy = table.http.get(f"/{path}").raise_for_status().headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
        assert policy.count("blob:") == policy.count("media-src blob:")  # clips that the page has fetched
        (inline_script,) = sources - {"'none'", "'self'", "'script'", "blob:"}
        assert inline_script.startswith("'sha256-")


def test_the_croupier_signs_in_and_confirms_or_disputes_the_dolly(screens: Screens, table: LiveTable) -> None:
    croupier = screens.visit("/")
    croupier.get_by_role("link", name="Croupier").click()
    for token, answer in (("mistyped", "does not know"), (table.tokens["viewer"], "a viewer's token")):
        croupier.get_by_label("Token").fill(token)
        press(croupier, "Sign in")
        expect(croupier.locator(".door [role=alert]")).to_contain_text(answer)
    croupier.get_by_label("Token").fill(table.tokens["croupier"])
    croupier.keyboard.press("Enter")
    expect(croupier.get_by_text("You are on duty")).to_be_visible()
    assert table.view["croupier"] == "croupier-1"

    table.spin("00")
    press(croupier, "Double zero")
    press(croupier, "Dolly on Double zero")
    assert table.wait_for("result")["result"] == {"pocket": "00"}

    fresh_round(table)
    table.spin("7")
    press(croupier, "20 black")
    press(croupier, "Dolly on 20 black")
    expect(headline(croupier)).to_have_text("Leave the ball: call the supervisor")
    expect(croupier.locator(".calls button")).to_have_count(0)
    pit = screens.open("pit")
    assert pit.url == f"{table.url}/pit"
    confirm(pit, "Enter the number", "Seen in the pocket", choose="20 black")
    assert table.wait_for("result")["result"] == {"pocket": "20"}
    confirm(pit, "Close table", "End of shift")
    expect(headline(croupier)).to_have_text("Table closed")
    confirm(pit, "Open table", "Start of shift")
    confirm(pit, "Void round", "Spilt drink")
    expect(croupier.locator(".headline")).to_contain_text("Round voidSpilt drink")


def test_a_page_that_loses_the_controller_says_so_takes_no_bets_and_catches_up(
    screens: Screens, table: LiveTable
) -> None:
    terminal = screens.seat("fay", 5000)
    lost = terminal.get_by_text("No connection to the table")
    tap_between(terminal, "8")
    expect(figure(terminal, "On the table")).to_have_text("$1.00")
    bets_sent = []
    terminal.on("request", lambda request: request.method == "POST" and bets_sent.append(request))

    def try_to_bet() -> None:
        box = terminal.locator("[data-cell='3'] .box").bounding_box()
        terminal.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        terminal.keyboard.press("Enter")
        terminal.locator(".layout [data-on='3']").dispatch_event("click")

    # A hung controller keeps its connections open, so only its silence shows.
    table.process.send_signal(signal.SIGSTOP)
    try:
        expect(lost).to_be_visible()
        try_to_bet()
    finally:
        table.process.send_signal(signal.SIGCONT)
    expect(lost).to_be_hidden()

    table.kill()
    try:
        expect(lost).to_be_visible()
        try_to_bet()
    finally:
        table.start()
    expect(headline(terminal)).to_have_text("Play is paused")
    expect(lost).to_be_hidden()
    expect(figure(terminal, "Balance")).to_have_text("$50.00")
    expect(terminal.locator("[data-chips]")).to_have_count(0)
    assert bets_sent == []

    table.resume()
    tap_between(terminal, "0", "00")
    expect(figure(terminal, "On the table")).to_have_text("$1.00")
    assert bets_of(table, "fay") == [("0/00", 100)]


def test_a_player_asks_to_buy_in_reads_the_rules_and_leaves(screens: Screens, table: LiveTable) -> None:
    terminal = screens.seat("gus")
    with table.events("platform") as events:
        press(terminal, "Ask to buy in")
        assert next(event for event in events if event["type"] == "buy_in_requested")["player"] == "gus"
        table.buy_in("gus", 2500)
        expect(figure(terminal, "Balance")).to_have_text("$25.00")
        expect(terminal.locator(".buy-in")).to_be_hidden()

        expect(terminal.get_by_role("button", name="Voisins")).to_have_count(0)
        assert misplaced_spots(terminal, "double_zero") == []
        press(terminal, "Racetrack")
        press(terminal, "00 and its neighbours")
        expect(figure(terminal, "On the table")).to_have_text("$5.00")
        assert bets_of(table, "gus") == [("neighbours-00-2", 100)]
        press(terminal, "Menu")
        press(terminal, "Rules")
        version = re.escape(table.get("/v1/me")["version"])
        expect(terminal.get_by_role("dialog")).to_contain_text(re.compile(f"Top line.*6 to 1.*{version}"))
        press(terminal, "Close")

        press(terminal, "Menu")
        press(terminal, "Leave")
        press(terminal.get_by_role("dialog"), "Leave")
        expect(terminal.get_by_text("You have left the table")).to_be_visible()
        terminal.reload()
        expect(terminal.get_by_text("You have left the table")).to_be_visible()
        expect(terminal.get_by_label("Token")).to_have_count(0)
        assert next(event for event in events if event["type"] == "player_left")["player"] == "gus"
