"""Headless Chromium, and the table's screens open in it."""

import contextlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from typing import Any

import pytest
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from simulators.live import PATIENCE_SECONDS, LiveTable, new_id, wait_until

DESK = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser"]  # the first is much the lightest
FLAGS = ["--disable-gpu", "--allow-loopback-in-peer-connection"]
ROLES = {"croupier": "croupier", "display": "viewer", "pit": "supervisor"}
# No timer runs out during a test: each phase lasts until the test ends it.
UNHURRIED = {"betting_seconds": 300, "decision_seconds": 300, "result_seconds": 300}
# Spares a test the moment for which a new button ignores taps, and the wait that spreads a crowd's reads.
NO_PAUSES = """
document.onreadystatechange = () => document.documentElement.style.setProperty("--settle", "0ms");
Math.random = () => 0;
"""
HEAR_TONES = """
window.tones = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { tones.push(this.type); start.call(this, at); };
"""


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """The browser that CHROMIUM names, or the one on PATH. Without one, tests skip; in CI they fail."""
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else BROWSERS
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"the screens' tests need Chromium, and {names[0]} was not found: install it, or set CHROMIUM")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 2)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=FLAGS)
        yield browser
        browser.close()


class Screens:
    """Tabs of one browser window. `mishaps` gathers script errors, alerts and anything the policy blocked."""

    def __init__(self, browser: Browser, table: LiveTable, pauses: bool = False, **options: Any) -> None:
        self.table = table
        self.mishaps: list[str] = []
        self.context = browser.new_context(**{"viewport": DESK, "reduced_motion": "reduce", **options})
        if not pauses:
            self.context.add_init_script(NO_PAUSES)

    def visit(self, address: str) -> Page:
        page = self.context.new_page()
        page.on("pageerror", lambda error: self.mishaps.append(f"{error}\n{error.stack}"))
        page.on("dialog", lambda dialog: (self.mishaps.append(f"alert: {dialog.message}"), dialog.dismiss()))
        page.on("console", lambda line: "Security Policy" in line.text and self.mishaps.append(line.text))
        page.goto(self.table.url + address)
        return page

    def open(self, screen: str, token: str | None = None) -> Page:
        page = self.visit(f"/{screen}#token={token or self.table.tokens[ROLES[screen]]}")
        expect(page.locator(f"main.{screen}")).to_be_visible()
        return page

    def seat(self, player: str, buy_in: int = 0) -> Page:
        if buy_in:
            self.table.buy_in(player, buy_in)
        page = self.open("terminal", self.table.post("platform", "/v1/player-tokens", player=player)["token"])
        expect(figure(page, "Balance")).to_be_visible()
        # After a burst of changes, a stream's first view may be a second old.
        wait_until(lambda: shows_round(page, self.table.view["round"]), "the terminal to show this round")
        return page


def shows_round(page: Page, number: int) -> bool:
    return page.locator(".masthead .round").text_content() == (f"Round {number}" if number else "")


def headline(page: Page) -> Locator:
    return page.locator(".headline .line")


def figure(page: Page, name: str) -> Locator:
    """The value beside a label, such as "Balance"."""
    return page.locator(f"dt:text-is('{name}') + dd")


def control(scope: Page | Locator, name: str) -> Locator:
    return scope.get_by_role("button", name=name, exact=True)


def press(scope: Page | Locator, name: str) -> None:
    control(scope, name).click()


def hold(page: Page, name: str) -> None:
    """Keeps a button down until it has acted."""
    expect(control(page, name)).to_be_enabled()
    control(page, name).hover()
    page.mouse.down()
    expect(page.locator("[data-held]")).to_have_count(0)
    page.mouse.up()


def double_tap(page: Page, target: Locator, meanwhile: Callable[[], object]) -> None:
    """Two taps, stamped 250 ms apart however slow the machine is. `meanwhile` runs between them."""
    settle(page)
    box = target.bounding_box()
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
    devtools, first = page.context.new_cdp_session(page), time.time()

    def tap(at: float) -> None:
        for kind in ("mousePressed", "mouseReleased"):
            devtools.send(
                "Input.dispatchMouseEvent", {"type": kind, **place, "clickCount": 1, "timestamp": at}
            )

    tap(first)
    meanwhile()
    time.sleep(max(0, first + 0.25 - time.time()))
    tap(first + 0.25)
    settle(page)


def settle(page: Page) -> None:
    """Waits out the moment for which new controls ignore taps, and gives a stray tap time to do its harm."""
    page.wait_for_timeout(600)
    expect(page.locator("[aria-disabled], [aria-busy]")).to_have_count(0)


def confirm(page: Page, name: str, reason: str, choose: str | None = None) -> None:
    """Presses a button, and answers the dialog that it opens."""
    press(page, name)
    dialog = page.get_by_role("dialog")
    if choose:
        press(dialog, choose)
    dialog.get_by_label("Reason").fill(reason)
    dialog.locator("footer .primary").click()
    expect(dialog).to_have_count(0)


def search(page: Page, **fields: str) -> None:
    """Fills in the pit's search form afresh."""
    form = page.locator(".search:visible")
    press(form, "Show all")
    for name, value in fields.items():
        field = form.locator(f"[name={name}]")
        (field.select_option if name == "kind" else field.fill)(value)
    press(form, "Find")


def tap_between(page: Page, *numbers: str) -> None:
    """Clicks where a finger would, midway between these printed boxes, whatever the page has put there."""
    page.locator("#screen:not([inert]) .cloth.open").wait_for()  # first, since the layout may still move
    boxes = [page.locator(f".layout [data-cell='{number}'] .box").bounding_box() for number in numbers]
    x = sum(box["x"] + box["width"] / 2 for box in boxes) / len(boxes)
    y = sum(box["y"] + box["height"] / 2 for box in boxes) / len(boxes)
    page.mouse.click(x, y)


def fresh_round(table: LiveTable) -> int:
    """Ends whatever an earlier test left behind, and opens a round."""
    view = table.view
    if view["phase"] == "fault":
        table.resume()
        view = table.view
    if view["phase"] not in ("closed", "waiting", "result", "fault"):
        table.post("supervisor", "/v1/table/void", id=new_id(), round=view["round"], reason="next test")
    table.post("supervisor", "/v1/table/close")
    table.open()
    if table.view.get("shuffle_due"):
        table.post("croupier", "/v1/table/shuffle", id=new_id(), round=view["round"])
    return int(table.wait_for("betting")["round"])


def bets_of(table: LiveTable, player: str) -> list[tuple[str, int]]:
    """What the ledger has on the table for a player."""
    return sorted((bet["on"], bet["stake"]) for bet in table.get(f"/v1/players/{player}")["bets"])
