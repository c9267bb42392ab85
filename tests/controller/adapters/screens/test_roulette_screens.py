"""Roulette played by clicking, against a real controller and a simulated wheel."""

import re
from collections.abc import Callable, Iterator

import pytest
from playwright.sync_api import Page, Route, expect

from controller.games.roulette.wheels import POCKETS
from simulators.live import LiveTable, new_id, wait_until
from tests.support.screens.browser import (
    HEAR_TONES,
    UNHURRIED,
    Screens,
    bets_of,
    confirm,
    figure,
    fresh_round,
    headline,
    hold,
    press,
    tap_between,
)
from tests.support.screens.layout_check import misplaced_spots

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def table(tmp_path_factory: pytest.TempPathFactory) -> Iterator[LiveTable]:
    folder = tmp_path_factory.mktemp("roulette")
    with LiveTable(folder, table=UNHURRIED, roulette={"zero_rule": "en_prison"}) as live:
        yield live


def cell_under_dolly(page: Page) -> str:
    foot = page.locator(".dolly .foot")
    expect(foot).to_be_visible()
    return foot.evaluate("""(foot) => {
        const { x, y, width, height } = foot.getBoundingClientRect();
        const under = document.elementsFromPoint(x + width / 2, y + height / 2);
        return under.map((each) => each.closest("[data-cell]")).find(Boolean).dataset.cell;
    }""")


def test_clicked_bets_are_paid_and_the_dolly_stands_on_the_number(screens: Screens, table: LiveTable) -> None:
    terminal = screens.seat("ada", 10_000)
    display, croupier, pit = (screens.open(name) for name in ("display", "croupier", "pit"))
    expect(display.get_by_text("Play money")).to_be_visible()
    expect(display.get_by_role("timer")).to_be_visible()
    press(terminal, "Chip 2")
    tap_between(terminal, "17", "20")
    tap_between(terminal, "13", "14", "16", "17")
    press(terminal, "More neighbours")
    press(terminal, "2 and its neighbours")
    expect(figure(terminal, "On the table")).to_have_text("18.00")
    expect(display.locator("[data-chips]")).to_have_count(9)

    number = table.view["round"]
    table.spin("17")
    rotations = table.wait_for_round(number)["rotations"]

    paid = {bet["on"]: bet["payout"] for bet in table.get(f"/v1/rounds/{number}/bets")["bets"]}
    assert paid == {"17/20": 200 * 18, "13/14/16/17": 200 * 9, "neighbours-2-3": 200 * 36}
    assert table.balance("ada") == 10_000 - 1800 + 12_600
    expect(figure(terminal, "Balance")).to_have_text("208.00")
    expect(figure(terminal, "Last win")).to_have_text("126.00")
    assert (cell_under_dolly(display), cell_under_dolly(terminal)) == ("17", "17")
    expect(display.locator(".wheel .winner")).to_have_attribute("data-pocket", "17")
    expect(headline(croupier)).to_have_text("17 black: confirmed")
    expect(croupier.locator(".rotations strong")).to_have_text(str(rotations))
    expect(pit.locator(".recall .bets tbody tr")).to_have_count(3)
    expect(pit.locator(".evidence")).to_contain_text("sensorhead")

    press(pit, "Wheel health")
    wait_until(lambda: table.get("/v1/wheel-health")["spins"], "the spin to be counted")
    counts = {each["pocket"]: each["count"] for each in table.get("/v1/wheel-health")["pockets"]}
    expect(pit.locator(".health [data-pocket='17']")).to_have_attribute("data-count", str(counts["17"]))
    plotted = pit.locator(".health .bar").evaluate_all("(bars) => bars.map((bar) => bar.dataset.pocket)")
    assert plotted == list(POCKETS["single_zero"])


def test_every_tool_leaves_the_ledger_as_the_screen_shows(screens: Screens, table: LiveTable) -> None:
    terminal = screens.seat("bea", 10_000)

    def ledger_has(*bets: tuple[str, int]) -> None:
        wait_until(lambda: bets_of(table, "bea") == sorted(bets), f"the bets {bets}")

    tap_between(terminal, "red")
    expect(terminal.locator(".notice")).to_have_text("The minimum on Red is 5. Use a larger chip.")
    tap_between(terminal, "8")
    tap_between(terminal, "8")
    press(terminal, "Tiers")
    expect(figure(terminal, "On the table")).to_have_text("8.00")
    press(terminal, "Move")
    tap_between(terminal, "8")
    tap_between(terminal, "31", "32")
    ledger_has(("31/32", 200), ("tiers", 100))
    press(terminal, "Remove")
    tap_between(terminal, "5", "8")
    ledger_has(("31/32", 200))
    press(terminal, "Undo")
    press(terminal, "Undo")
    ledger_has(("8", 100), ("8", 100), ("tiers", 100))
    press(terminal, "Clear")
    expect(figure(terminal, "Balance")).to_have_text("100.00")
    ledger_has()

    press(terminal, "Chip 1")
    terminal.get_by_role("button", name="Number 14", exact=True).focus()
    terminal.keyboard.press("ArrowRight")
    terminal.keyboard.press("Enter")
    ledger_has(("14/17", 100))
    table.spin("1")
    expect(terminal.locator(".outcome")).to_contain_text("No win")
    fresh_round(table)
    press(terminal, "Rebet")
    ledger_has(("14/17", 100))
    press(terminal, "History")
    expect(terminal.get_by_role("dialog").locator("summary")).to_contain_text(["Paid 0.00Staked 1.00"])
    press(terminal, "Close")
    assert misplaced_spots(terminal, "single_zero") == []


def test_a_bet_is_neither_doubled_by_a_lost_answer_nor_lost_by_a_move(
    screens: Screens, table: LiveTable
) -> None:
    terminal = screens.seat("cyd", 20_000)

    def on_next_bet(handle: Callable[[Route], object]) -> None:
        terminal.route(re.compile("/v1/(bets|bet-changes)$"), handle, times=1)

    on_next_bet(lambda route: (route.fetch(), route.abort()))
    with terminal.expect_response("**/v1/bet-changes"):  # the retry, which must not meet the next route
        tap_between(terminal, "8")
    expect(figure(terminal, "On the table")).to_have_text("1.00")
    assert bets_of(table, "cyd") == [("8", 100)]

    # The stack is in the air when its new place fills to the maximum.
    on_next_bet(lambda route: (table.bet("cyd", "9", 10_000), route.continue_()))
    press(terminal, "Move")
    tap_between(terminal, "8")
    with terminal.expect_response("**/v1/bet-changes"):
        tap_between(terminal, "9")
    expect(terminal.locator(".notice")).to_be_visible()
    assert ("8", 100) in bets_of(table, "cyd")

    # This time betting closes.
    no_more_bets = {"id": new_id(), "round": table.view["round"]}
    on_next_bet(
        lambda route: (table.post("croupier", "/v1/table/no-more-bets", **no_more_bets), route.continue_())
    )
    tap_between(terminal, "8")
    tap_between(terminal, "12")
    expect(terminal.locator(".notice")).to_have_text("Betting has closed, so your bets are as they were.")
    assert bets_of(table, "cyd") == [("8", 100), ("9", 10_000)]


def test_prison_a_fault_its_resume_and_no_spins(screens: Screens, table: LiveTable) -> None:
    screens.context.add_init_script(HEAR_TONES)
    terminal, pit, croupier = screens.seat("dot", 2000), screens.open("pit"), screens.open("croupier")
    press(terminal, "Chip 5")
    tap_between(terminal, "red")
    tap_between(terminal, "odd")
    expect(figure(terminal, "On the table")).to_have_text("10.00")
    table.spin("0")
    press(terminal.get_by_role("group", name="Red"), "Prison")
    press(terminal.get_by_role("group", name="Odd"), "Half")
    expect(terminal.locator("[data-prison='red']")).to_have_text("5")
    expect(figure(terminal, "Balance")).to_have_text("12.50")

    table.unplug()
    expect(headline(croupier)).to_have_text("Stop: call the supervisor")
    expect(pit.locator(".advice")).to_contain_text(table.view["fault"]["remedy"])
    expect(figure(pit, "Wheel")).to_contain_text("Not connected")
    expect(pit.get_by_role("button", name="Resume")).to_be_disabled()
    pit.get_by_label("Round number").fill(str(table.view["round"]))
    press(pit, "Find")
    expect(pit.locator(".recall .bets:not(.prison)")).to_contain_text("In prison")
    table.plug()
    confirm(pit, "Resume", "Cable was kicked")
    expect(pit.locator(".activity")).to_contain_text("Resumed: Cable was kicked (pit-1)")

    expect(croupier.locator(".calls button")).to_have_text(["No more bets"])
    croupier.evaluate("tones.length = 0")
    headline(croupier).click()  # a browser plays no sound before a touch
    expect(croupier.get_by_role("button", name="Sound is on")).to_be_visible()
    press(croupier, "No more bets")
    hold(croupier, "No spin")
    expect(headline(croupier)).to_have_text("NO SPIN: the croupier's call. Spin again")
    assert list(dict.fromkeys(croupier.evaluate("tones"))) == ["sine", "square"]
    confirm(croupier, "Say why it was no spin", "Foreign object")
    table.spin(mishap="short_spin")
    expect(headline(croupier)).to_contain_text("rotation")
    expect(headline(terminal)).to_have_text("No spin")
    table.spin("32")
    expect(figure(terminal, "Balance")).to_have_text("17.50")
    expect(terminal.locator("[data-prison]")).to_have_count(0)
    assert table.balance("dot") == 1750


def test_a_correction_is_previewed_and_a_hostile_name_stays_text(screens: Screens, table: LiveTable) -> None:
    terminal, pit = screens.seat(HOSTILE, 1000), screens.open("pit")
    table.buy_in("eve", 1000)
    table.bet("eve", "5", 100)
    table.bet(HOSTILE, "24", 200)
    number = table.view["round"]
    table.spin("5")
    expect(pit.locator(".recall .bets tbody tr td:first-child")).to_have_text(["eve", HOSTILE])

    press(pit, "Correct")
    press(pit, "24 black")
    expect(pit.locator(".preview td")).to_have_text([HOSTILE, "+72.00", "80.00", "eve", "-36.00", "9.00"])
    assert table.balance("eve") == 4500
    pit.get_by_label("Reason").fill(HOSTILE)
    press(pit, "Correct the round")
    expect(pit.locator(".recall .timeline")).to_contain_text(f"from 5 red to 24 black, {HOSTILE}")
    assert table.get(f"/v1/rounds/{number}")["result"] == {"pocket": "24"}
    assert (table.balance("eve"), table.balance(HOSTILE)) == (900, 8000)
    expect(terminal.locator(".notice.sticky")).to_contain_text("Your balance changes by +72.00")
    expect(terminal.locator(".who")).to_have_text(HOSTILE)

    press(pit, "Correct")
    press(pit, "Void it instead")
    expect(pit.locator(".preview")).to_contain_text("-70.00")
    press(pit, "Checked on video")
    press(pit, "Correct the round")
    expect(figure(terminal, "Balance")).to_have_text("10.00")
    assert pit.locator("img[src='x']").count() + terminal.locator("img[src='x']").count() == 0


def test_the_pit_is_shown_which_sensor_is_dead(screens: Screens, table: LiveTable) -> None:
    pit = screens.open("pit")
    press(pit, "Wheel health")
    expect(pit.locator(".health .sensor")).to_have_count(9)
    table.wheel.blind("Z2")
    table.spin("17")
    table.wheel.unblind()
    expect(pit.locator("[data-sensor='Z2']")).to_have_text("! Z20.00")
    expect(pit.locator(".health")).to_contain_text("Z2 misses passes (health 0.00). Clean it")
    expect(pit.get_by_role("alert").filter(has_text="Call a technician for Z2")).to_be_visible()
