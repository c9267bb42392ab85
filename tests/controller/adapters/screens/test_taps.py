"""A tap does only what was meant."""

import re
import time

import pytest
from playwright.sync_api import expect

from controller.games.cards.scanner import DOUBLE_SCAN_SECONDS
from tests.support.screens.browser import (
    PHONE,
    Screens,
    bets_of,
    confirm,
    control,
    double_tap,
    figure,
    headline,
    hold,
    press,
    settle,
)


def spot(terminal, on):
    return terminal.locator(f".layout [data-on='{on}']")


def down(terminal, amount):
    expect(figure(terminal, "On the table")).to_have_text(amount)


def test_a_double_tap_on_the_cut_card_journals_no_shuffle(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    shoe.deal("5S 6H")
    shoe.confirm_hand()
    expect(headline(croupier)).to_contain_text("Consecutive")
    cut_card = control(croupier, "Cut card is out")
    double_tap(croupier, cut_card, expect(cut_card).to_be_hidden)
    assert shoe.recorded("shuffled") == []
    expect(control(croupier, "Shoe is shuffled")).to_have_count(0)  # the cards are still on the table


def test_a_double_tap_on_twin_calls_nothing_else(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    shoe.deal("8H")
    shoe.wait_for("dealing")
    time.sleep(DOUBLE_SCAN_SECONDS * 1.2)
    shoe.deal("8H")
    expect(headline(croupier)).to_have_text("Repeat or twin?")
    double_tap(croupier, control(croupier, "Twin: two cards"), control(croupier, "Cut card is out").wait_for)
    assert (shoe.view["cards"], shoe.view["shuffle_due"]) == (["8H", "8H"], False)
    expect(croupier.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize("neighbours", [False, True])
def test_a_double_tap_with_remove_takes_one_stack_and_stakes_nothing(at_wheel, wheel, neighbours):
    player = f"remover-{neighbours}"
    terminal = at_wheel.seat(player, 10_000)
    press(terminal, "Chip 5")
    if neighbours:
        press(terminal, "17 and its neighbours")
    spot(terminal, "17").click()
    down(terminal, "30.00" if neighbours else "5.00")
    press(terminal, "Remove")
    double_tap(terminal, spot(terminal, "17"), lambda: down(terminal, "25.00" if neighbours else "0.00"))
    assert bets_of(wheel, player) == [("neighbours-17-2", 500)] * neighbours
    expect(control(terminal, "Remove")).to_have_attribute("aria-pressed", "true")


def test_a_double_tap_on_a_moves_target_does_not_lift_the_stack_again(at_wheel, wheel):
    terminal = at_wheel.seat("mover", 10_000)
    spot(terminal, "8").click()
    press(terminal, "Move")
    spot(terminal, "8").click()
    double_tap(terminal, spot(terminal, "20"), terminal.locator("[data-chips='20']").wait_for)
    spot(terminal, "32").click()
    settle(terminal)
    assert bets_of(wheel, "mover") == [("20", 100)]


def test_a_double_tap_on_undo_undoes_one_change(at_wheel, wheel):
    terminal = at_wheel.seat("undoer", 10_000)
    spot(terminal, "8").click()
    press(terminal, "Clear")
    spot(terminal, "20").click()
    down(terminal, "1.00")
    double_tap(terminal, control(terminal, "Undo"), lambda: down(terminal, "0.00"))
    assert bets_of(wheel, "undoer") == []


def test_a_choice_on_one_row_leaves_the_next_row_listening(at_wheel, wheel):
    terminal = at_wheel.seat("chooser", 10_000)
    terminal.set_viewport_size(PHONE)
    for on in ("red", "odd"):
        wheel.bet("chooser", on, 500)
    wheel.land("0")
    red, odd = (control(terminal.get_by_role("group", name=name), "Prison") for name in ("Red", "Odd"))
    expect(odd).to_be_visible()
    settle(terminal)
    # From here on, any button that is disturbed rests for longer than the test lasts.
    terminal.evaluate("document.documentElement.style.setProperty('--settle', '99999ms')")
    box = odd.bounding_box()
    red.click()
    expect(terminal.get_by_text("It goes to prison")).to_be_visible()
    terminal.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    wheel.wait_for("result")
    assert [event["choice"] for event in wheel.recorded("decided")] == ["prison"] * 2


def test_a_double_tap_that_closes_a_dialog_bets_nothing_under_it(at_wheel, wheel):
    terminal = at_wheel.seat("reader", 10_000)
    terminal.set_viewport_size({**PHONE, "height": 1200})  # so that Close lies over the layout
    press(terminal, "Menu")
    press(terminal, "History")
    expect(terminal.get_by_text("You have not played")).to_be_visible()
    double_tap(terminal, control(terminal, "Close"), expect(terminal.get_by_role("dialog")).to_be_hidden)
    assert bets_of(wheel, "reader") == []
    expect(terminal.locator(".notice")).to_have_count(0)


def test_the_racetrack_settles_from_when_it_is_shown_and_not_from_its_first_tap(at_wheel, wheel):
    terminal = at_wheel.seat("caller", 10_000)
    terminal.set_viewport_size(PHONE)
    settle(terminal)
    assert control(terminal, "Racetrack").evaluate(
        """async (button) => {
            button.click();
            await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
            return document.querySelector(".track-pane svg").ariaDisabled;
        }"""
    )
    settle(terminal)
    press(terminal, "17 and its neighbours")
    down(terminal, "5.00")
    assert bets_of(wheel, "caller") == [("neighbours-17-2", 100)]


def test_each_change_of_bets_is_one_request_and_is_never_half_made(at_wheel, wheel):
    terminal = at_wheel.seat("changer", 10_000)
    spot(terminal, "8").click()
    down(terminal, "1.00")
    settle(terminal)
    sent = []
    terminal.on("request", lambda request: sent.append(request.url.removeprefix(wheel.url)))
    spot(terminal, "9").click()
    down(terminal, "2.00")
    press(terminal, "Clear")
    down(terminal, "0.00")
    press(terminal, "Undo")
    down(terminal, "2.00")
    settle(terminal)
    assert [path for path in sent if re.match("/v1/(bet|player)", path)] == ["/v1/bet-changes"] * 3

    def close_bets_after_it(route):
        reply = route.fetch()
        wheel.call("no-more-bets")
        route.fulfill(response=reply)

    terminal.route(re.compile("/v1/bet"), close_bets_after_it, times=1)
    press(terminal, "Move")
    spot(terminal, "8").click()
    spot(terminal, "20").click()
    expect(headline(terminal)).to_have_text("No more bets")
    settle(terminal)
    assert bets_of(wheel, "changer") == [("20", 100), ("9", 100)]


def test_no_spin_is_one_hold_and_its_reason_comes_afterwards(at_wheel, wheel):
    croupier = at_wheel.open("croupier")
    press(croupier, "No more bets")
    expect(control(croupier, "No spin")).to_be_enabled()
    control(croupier, "No spin").evaluate(
        """(button) => ["pointerdown", "pointerup", "click"].forEach(
            (type) => button.dispatchEvent(new PointerEvent(type, { bubbles: true })))"""
    )  # a brush of the hand, which a busy machine cannot stretch into a hold
    expect(croupier.locator(".notice")).to_have_text("Hold “No spin” down until it fills.")
    assert wheel.recorded("no_spin") == []
    hold(croupier, "No spin")
    expect(headline(croupier)).to_contain_text("NO SPIN")
    confirm(croupier, "Say why it was no spin", "Foreign object")
    assert [event["reason"] for event in wheel.recorded("no_spin_explained")] == ["Foreign object"]


def test_a_touch_does_not_sign_the_display_out(browser, wheel):
    touched = Screens(browser, wheel, pauses=True, has_touch=True)
    display = touched.open("display")
    box = control(display, "Sign out").bounding_box()
    for _ in range(2):  # the first may only bring it into sight
        settle(display)
        display.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    settle(display)
    expect(display.locator("main.display")).to_be_visible()
    hold(display, "Sign out")
    expect(display.get_by_label("Token")).to_be_visible()
    touched.context.close()


def test_the_keyboards_focus_survives_a_call(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    expect(control(croupier, "No more bets")).to_be_enabled()
    control(croupier, "No more bets").press("Enter")
    expect(headline(croupier)).to_have_text("No more bets")
    expect(croupier.locator(".calls:focus-within")).to_have_count(1)
    control(croupier, "Exposed card").focus()
    shoe.deal("2C")
    expect(headline(croupier)).to_have_text("Deal the second card")
    expect(control(croupier, "Exposed card")).to_be_focused()
