"""The shipped terminal in a real browser, through a bridge."""

import signal
import subprocess

import pytest
from playwright.sync_api import expect

from bridge.wallet import REFUSALS
from tests.support.bridge import casino_in
from tests.support.browser import Screens, chromium, figure, press
from tests.support.commands import BIN


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def test_the_terminal_shows_the_wallets_balance_and_its_refusals(browser, tmp_path):
    with casino_in(tmp_path) as casino:
        ann, wallet, screens = casino.seat(), casino.wallet, Screens(browser, casino.bridge)
        page = screens.open("terminal", ann.token)
        balance = figure(page, "Balance")
        expect(balance).to_have_text("1,000.00")
        press(page, "Ante")
        expect(balance).to_have_text("995.00")
        press(page, "Ante")
        expect(balance).to_have_text("990.00")
        press(page, "Undo")
        expect(balance).to_have_text("995.00")

        wallet.change(ann.name, 4000 - 99_500)  # it is spent elsewhere
        casino.deal("2", "K")
        press(page, "Raise 5")
        expect(balance).to_have_text("35.00")
        wallet.plan("credit", "error", times=10**6)
        casino.deal("5")
        expect(figure(page, "On its way")).to_have_text("20.00")
        expect(balance).to_have_text("35.00")
        wallet.plan("credit", "error", times=0)
        ann.expect(*[("stake", -500)] * 2, ("refund", 500), ("stake", -500), ("payout", 2000))

        wallet.change(ann.name, -5500)
        page.reload()
        expect(page.get_by_text("Your wallet holds less than the minimum of 5.")).to_be_visible()
        expect(page.get_by_text("buy in")).to_have_count(0)
        press(page, "Ante")
        expect(page.get_by_text(f"Ante costs 5. {REFUSALS['insufficient_funds']}")).to_be_visible()

        wallet.end_session(ann.session)
        page.reload()
        expect(page.get_by_text(REFUSALS["session_expired"])).to_be_visible()
        expect(balance).to_have_text("Not known")
        press(page, "Leave")
        expect(page.get_by_text("Your balance stays in your wallet.")).to_be_visible()
        assert screens.mishaps == []


@pytest.mark.slow
@pytest.mark.parametrize(("game", "spot"), [("roulette", "red"), ("red-dog", "ante"), ("baccarat", "banker")])
def test_the_demo_plays_from_the_wallet(browser, tmp_path, game, spot):
    command = [
        BIN / "tableside-sim",
        "demo",
        game,
        "--wallet",
        "operator",
        "--speed",
        "2",
        "--keep",
        tmp_path,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            page = browser.new_page()
            page.goto(demo.stdout.readline().split()[-1])
            press(page, "Lose the wallet's replies")
            with page.expect_popup() as opened:
                page.get_by_role("link", name="Player").click()
            terminal = opened.value
            expect(figure(terminal, "Balance")).to_have_text("1,000.00")
            next(line for line in demo.stdout if line.startswith("Round 2"))
            terminal.locator("#screen:not([inert]) .cloth.open").wait_for()
            terminal.get_by_role("button", name="Chip 5", exact=True).click()
            terminal.locator(f"[data-on='{spot}']").first.click()
            expect(figure(terminal, "Balance")).to_have_text("995.00")
            expect(figure(terminal, "On the table")).to_have_text("5.00")
            settled = next(line for line in demo.stdout if "Round 2 settled" in line)
            won = float(settled.split("visitor ")[1].split(",")[0]) if "visitor" in settled else 0
            expect(figure(terminal, "Balance")).to_have_text(f"{995 + won:,.2f}")

            press(page, "End the player's session")
            next(line for line in demo.stdout if "ended the visitor's session" in line)
            terminal.reload()
            expect(terminal.get_by_text(REFUSALS["session_expired"])).to_be_visible()
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
