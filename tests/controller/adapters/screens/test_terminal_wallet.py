"""Timed rounds on a phone, through a bridge, while the operator's wallet is slow, then dead, then well."""

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable, new_id, wait_until
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import Casino
from tests.support.screens.browser import Screens, bets_of, control, figure, press
from tests.support.screens.fit import SIZES

# The croupier closes each round, so that a slow machine cannot. A choice's ten seconds are real.
TIMED = {"wallet": "operator", "betting_seconds": 120, "decision_seconds": 10, "result_seconds": 1}
CALLS = ("balance", "debit", "credit", "rollback")


@pytest.fixture
def casino(tmp_path):
    with (
        LiveWallet(tmp_path) as wallet,
        LiveTable(tmp_path, table=TIMED, roulette={"zero_rule": "en_prison"}) as table,
        LiveBridge(table, wallet, wallet={"timeout_seconds": 8, "bet_seconds": 3}) as bridge,
    ):
        table.open()
        yield Casino(table, None, bridge, wallet)


def test_rounds_against_a_slow_then_dead_then_living_wallet(browser, casino):
    table, wallet, ann = casino.table, casino.wallet, casino.seat()
    screens = Screens(browser, casino.bridge, viewport=SIZES["390x720"])
    page = screens.open("terminal", ann.token)
    balance, down, news = figure(page, "Balance"), figure(page, "On the table"), page.locator(".news")
    sent = []
    page.on("request", lambda request: "bet-changes" in request.url and sent.append(request.post_data_json))

    def wallet_is(mishap, times=10**6, seconds=None):
        for call in CALLS:
            wallet.plan(call, mishap, times, seconds)

    def tap_at_once(*names):
        """Returns how many chips are pending before any answer can have come."""
        return page.evaluate(
            """(names) => {
                for (const name of names) [...document.querySelectorAll("button, [role=button]")]
                    .find((each) => (each.ariaLabel ?? each.textContent) === name)
                    .dispatchEvent(new MouseEvent("click", { bubbles: true }));
                return document.querySelectorAll(".layout .chip.pending").length;
            }""",
            names,
        )

    def next_round():
        number = table.view["round"]
        table.spin("36")
        expect(page.locator(".round")).to_have_text(f"Round {number + 1}")
        expect(page.locator(".cloth.open")).to_be_visible()

    expect(balance).to_have_text("1,000.00")
    wallet_is("late", seconds=1.5)
    assert tap_at_once(*(f"Number {n}" for n in range(1, 6))) == 5
    expect(news).to_contain_text("Your wallet is slow")
    expect(down).to_have_text("5.00")
    expect(page.locator(".chip.pending")).to_have_count(0)
    assert [len(change["bets"]) for change in sent] == [1, 4]

    # Clear passes the chip that is with the wallet, and the two behind it are never sent.
    sent.clear()
    tap_at_once("Number 7", "Number 8", "Number 9", "Clear")
    expect(down).to_have_text("0.00")
    table.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=table.view["round"])
    assert [(len(change["bets"]), len(change["withdraw"])) for change in sent] == [(1, 0), (0, 5)]
    assert bets_of(table, ann.name) == []
    next_round()

    wallet_is("late", times=0)
    for name in ("Chip 5", "Red", "Odd", "Number 8"):
        press(page, name)
    expect(down).to_have_text("15.00")
    casino.wait_until_paid()
    wallet_is("error")
    press(page, "Number 20")
    expect(page.locator(".notice")).to_contain_text("Your wallet did not answer")
    expect(page.locator("[data-chips='20']")).to_have_count(0)
    expect(news).to_contain_text("Your wallet is not answering")
    expect(figure(page, "On its way")).to_have_count(0)  # that stake was never taken
    for tool in ("Remove", "Undo", "Clear"):
        control(page, tool).click(trial=True)  # nothing lies over it
    press(page, "Undo")
    expect(down).to_have_text("10.00")

    # No read of the wallet ends now, and the choice is made without one.
    page.route(lambda url: "/v1/players/" in url and "wallet=false" not in url, lambda route: None)
    table.spin("0")
    press(page.get_by_role("group", name="Red"), "Prison")
    press(page.get_by_role("group", name="Odd"), "Half")
    expect(figure(page, "In prison")).to_have_text("5.00")
    page.unroute_all()

    wallet_is("error", times=0)
    wait_until(lambda: wallet.balance(ann.name) == 100_000 - 500 - 250, "the wallet to be paid")
    expect(balance).to_have_text("992.50")
    expect(news).to_be_hidden()

    # The money is spent elsewhere, and then paid in again.
    wallet.change(ann.name, -99_000)
    expect(page.locator(".cloth.open")).to_be_visible()
    press(page, "Number 8")
    expect(page.locator(".notice")).to_contain_text("not enough money")
    assert balance.text_content() in ("…", "2.50")
    wallet.change(ann.name, 10_000)
    expect(balance).to_have_text("102.50")
    casino.wait_until_paid()
    wallet.change(ann.name, 10_000)
    next_round()  # red, which frees the stake in prison
    expect(balance).to_have_text("207.50")
    screens.context.close()
    assert screens.mishaps == []
