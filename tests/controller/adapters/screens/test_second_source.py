"""The croupier as the second source, and the pit in a dispute."""

import re

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable, wait_until
from tests.support.screens.browser import (
    PHONE,
    UNHURRIED,
    Screens,
    confirm,
    control,
    double_tap,
    fresh_round,
    headline,
    hold,
    press,
)

SCREENS = ("croupier", "display", "pit")


def statements(pit):
    return pit.get_by_label("What each source said").locator("li")


def told(*lines):
    return [re.compile(rf"^\d\d:\d\d:\d\d{line}$") for line in lines]


def test_no_screen_knows_the_number_before_the_dolly_is_on_it(at_wheel, wheel):
    wheel.buy_in("ada", 1000)
    wheel.bet("ada", "31", 100)
    pages = [*map(at_wheel.open, SCREENS), at_wheel.seat("ada")]
    croupier, display, pit, terminal = pages
    wheel.spin("31")
    for page in (display, pit, terminal):
        expect(headline(page)).to_have_text("Waiting for the croupier")
        assert "31 black" not in page.locator("main").aria_snapshot()
    expect(croupier.locator(".numbers button:enabled")).to_have_count(37)
    expect(croupier.locator(".numbers [aria-pressed=true], .spin .pocket")).to_have_count(0)
    expect(control(croupier, "Tap the number")).to_be_disabled()

    press(croupier, "31 black")
    press(croupier, "Dolly on 31 black")
    expect(headline(croupier)).to_have_text("31 black: confirmed")
    assert wheel.balance("ada") == 900 + 3600


def test_a_slip_of_the_thumb_is_put_right_before_it_is_sent(at_wheel, wheel):
    croupier = at_wheel.open("croupier")
    croupier.set_viewport_size(PHONE)
    wheel.spin("17")
    expect(control(croupier, "20 black")).to_be_enabled()
    double_tap(croupier, control(croupier, "20 black"), lambda: None)
    croupier.evaluate(
        """async () => {
            await document.querySelector(".numbers [aria-label='14 red']").click();
            document.querySelector(".place-dolly").dispatchEvent(new PointerEvent("pointerdown"));
            document.querySelector(".place-dolly").click();
        }"""
    )  # a thumb that bounces from a number to the button, before its words can have been read
    press(croupier, "17 black")
    press(croupier, "Dolly on 17 black")
    expect(headline(croupier)).to_have_text("17 black: confirmed")
    assert [event["pocket"] for event in wheel.recorded("dolly_placed")] == ["17"]


def test_the_pit_sees_both_numbers_and_enters_the_true_one(at_wheel, wheel):
    croupier, display, pit = map(at_wheel.open, SCREENS)
    wheel.spin("5")
    press(croupier, "17 black")
    press(croupier, "Dolly on 17 black")
    expect(headline(croupier)).to_have_text("Leave the ball: call the supervisor")
    expect(croupier.locator(".stage button:visible")).to_have_count(0)
    expect(headline(display)).to_have_text("Waiting for a supervisor")
    expect(statements(pit)).to_have_text(
        told(
            "Wheel: The ball left the track",
            "Wheel: The ball is at rest",
            "croupier-1: Dolly on 17 black",
            "Wheel: Read 5 red",
        )
    )
    confirm(pit, "Enter the number", "Checked on video", choose="17 black")
    expect(headline(display)).to_have_text("17 black")
    expect(statements(pit)).to_have_count(0)


def test_a_late_no_spin_calls_the_pit_and_the_next_ball_has_no_number_chosen(at_wheel, wheel):
    croupier, pit = at_wheel.open("croupier"), at_wheel.open("pit")
    wheel.spin("5")
    press(croupier, "5 red")
    hold(croupier, "No spin: call the supervisor")
    expect(headline(pit)).to_have_text("No spin called")
    expect(statements(pit).filter(has_text="croupier-1: Called no spin")).to_be_visible()
    expect(statements(pit).filter(has_text="Wheel: Read 5 red")).to_be_visible()
    assert wheel.recorded("no_spin") == []
    confirm(pit, "No spin", "Foreign object")
    expect(headline(croupier)).to_contain_text("Spin again")
    wheel.spin("8")
    expect(control(croupier, "8 black")).to_be_enabled()
    expect(control(croupier, "Tap the number")).to_be_disabled()


def test_the_pit_enters_a_hand_whose_card_the_scanner_missed(at_shoe, shoe):
    croupier, display, pit = map(at_shoe.open, SCREENS)
    shoe.buy_in("bea", 1000)
    shoe.bet("bea", "ante", 500)
    press(croupier, "No more bets")
    shoe.wait_for("no_more_bets")
    shoe.deal("4H")  # and the five of clubs, in silence
    expect(croupier.locator(".hand .card")).to_have_count(1)
    hold(croupier, "The cards differ")
    expect(headline(croupier)).to_have_text("Leave the cards: call the supervisor")
    expect(headline(display)).to_have_text("Waiting for a supervisor")
    expect(statements(pit)).to_have_text(told("Shoe: 4 of hearts", "croupier-1: The cards differ"))

    press(pit, "Enter the hand")
    for tap in ("4 of hearts", "Checked on the table", "Enter the hand"):
        press(pit.get_by_role("dialog"), tap)
    expect(pit.locator("dialog .problem")).to_contain_text("The hand is not complete")
    for tap in ("5 of clubs", "Enter the hand"):
        press(pit.get_by_role("dialog"), tap)
    expect(headline(display)).to_have_text("Consecutive: a push")
    assert shoe.balance("bea") == 1000


def test_the_croupier_is_warned_of_a_card_too_many_and_a_double_tap_confirms_once(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    shoe.deal("9H TD 2C")
    expect(headline(croupier)).to_have_text("Check the cards")
    expect(croupier.locator(".warnings")).to_contain_text("One card came after these.")
    confirmation = control(croupier, "Confirm the cards")
    double_tap(croupier, confirmation, expect(confirmation).to_be_hidden)
    assert [event["cards"] for event in shoe.recorded("hand_confirmed")] == [["9H", "TD"]]
    assert not shoe.view["shuffle_due"]


@pytest.mark.parametrize("driver", ["barcode", "angeleye"])
def test_after_a_void_with_cards_out_the_croupier_is_given_the_remedy(browser, tmp_path, driver):
    sections = {"table": {**UNHURRIED, "result_seconds": 0}, "baccarat": {"burn": "none"}}
    with LiveTable(tmp_path, "baccarat", shoe={"driver": driver}, **sections) as table:
        screens = Screens(browser, table)
        number = fresh_round(table)
        croupier, display = screens.open("croupier"), screens.open("display")
        table.shoe.scan("4H")
        table.wait_for("dealing")
        table.post("supervisor", "/v1/table/void", id="void", round=number, reason="Interference")
        expect(headline(croupier)).to_have_text("Round void: clear the cards")
        expect(headline(display)).to_have_text("Waiting for the croupier")
        expect(croupier.locator(".detail")).to_have_text(table.view["waiting_for"]["remedy"])
        if driver == "angeleye":
            expect(croupier.locator(".detail")).to_contain_text("Finish that hand at the shoe")
            for card in ("2S", "5D", "3C"):
                table.shoe.scan(card)
            wait_until(lambda: table.view["waiting_for"]["code"] == "clear_cards", "the shoe's hand to end")
        press(croupier, "Cards are cleared")
        expect(headline(display)).to_have_text("Place your bets")
        screens.context.close()
