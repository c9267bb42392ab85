"""The shipped terminal in a real browser, through a bridge."""

import signal
import subprocess
from contextlib import closing

import pytest
from playwright.sync_api import expect

from controller.bridge.peers.wallet import REFUSALS
from controller.journal.database import connect
from simulators.live import wait_until
from tests.support.network.bridge import casino_in
from tests.support.screens.browser import Screens, chromium, figure, press
from tests.support.system.commands import BIN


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
@pytest.mark.timeout(600)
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

    def visitors_entries(where):
        with closing(connect(tmp_path / "wallet.db")) as db:
            return db.execute(
                f"SELECT call, amount FROM entries WHERE player = 'visitor' AND {where}"
            ).fetchall()

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        page = browser.new_page()
        try:
            page.goto(demo.stdout.readline().split()[-1])
            press(page, "Lose the wallet's replies")
            with page.expect_popup() as opened:
                page.get_by_role("link", name="Player").click()
            terminal = opened.value
            expect(figure(terminal, "Balance")).to_have_text("1,000.00")
            terminal.get_by_role("button", name="Chip 5", exact=True).click()
            while not visitors_entries("round_closed"):  # a tap may come too late for its round
                if len(visitors_entries("kind = 'stake'")) == len(visitors_entries("kind = 'rollback'")):
                    terminal.locator(f".cloth.open [data-on='{spot}']").first.click()
                terminal.wait_for_timeout(3000)

            def shows_the_wallets_balance():
                moved = sum(
                    amount if call != "debit" else -amount for call, amount in visitors_entries("true")
                )
                return figure(terminal, "Balance").inner_text() == f"{1000 + moved / 100:,.2f}"

            wait_until(shows_the_wallets_balance, "the balance")

            press(page, "End the player's session")
            next(line for line in demo.stdout if "ended the visitor's session" in line)
            terminal.reload()
            expect(terminal.get_by_text(REFUSALS["session_expired"])).to_be_visible()
        finally:
            page.context.close()
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
