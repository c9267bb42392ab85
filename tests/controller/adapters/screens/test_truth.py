"""The screen tells the truth, and drops nothing without a word."""

import re
import time

from playwright.sync_api import expect

from controller.games.cards.scanner import DOUBLE_SCAN_SECONDS
from simulators.live import new_id, wait_until
from tests.support.screens.browser import (
    HEAR_TONES,
    UNHURRIED,
    Screens,
    control,
    figure,
    fresh_round,
    headline,
    hold,
    press,
)
from tests.support.screens.staffed import StaffedTable

# Chips take no taps, so they are made to for as long as it takes to ask what lies on top.
IS_ON_TOP = """(chip) => {
    for (const layer of document.querySelectorAll(".chips")) layer.style.pointerEvents = "auto";
    const { x, y, width, height } = chip.getBoundingClientRect();
    return chip.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def test_on_zero_even_money_stays_until_the_choice_and_prison_is_shown(at_wheel, wheel):
    display = at_wheel.open("display")
    wheel.buy_in("ada", 1000)
    wheel.bet("ada", "red", 500, id="on-red")
    wheel.bet("ada", "8", 100)
    wheel.land("0")
    expect(display.locator("[data-chips='8']")).to_have_css("opacity", "0")
    while_choosing = display.locator("[data-chips='red']").evaluate(
        "(chip) => getComputedStyle(chip).opacity"
    )
    wheel.post("platform", "/v1/decisions", id=new_id(), bet="on-red", choice="prison")
    assert while_choosing == "1"
    expect(display.locator("[data-prison='red']")).to_have_text("5")


def test_the_ball_stops_flying_when_it_lands(at_wheel, wheel):
    display = at_wheel.open("display")
    wheel.spin("7")
    expect(headline(display)).to_have_text("Waiting for the croupier")
    expect(display.locator(".wheel")).not_to_have_attribute("data-ball", "flying")
    wheel.call("dolly", pocket="20")
    expect(headline(display)).to_have_text("Waiting for a supervisor")
    expect(display.locator(".wheel")).not_to_have_attribute("data-ball", "flying")


def test_the_dolly_leaves_winning_chips_in_sight(at_wheel, wheel):
    display = at_wheel.open("display")
    wheel.buy_in("bea", 1000)
    winners = ["17", "14/17", "16/17", "17/18", "17/20", "14/15/17/18", "17/18/20/21"]
    for on in winners:
        wheel.bet("bea", on, 100)
    wheel.land("17")
    expect(display.locator(".dolly")).to_be_visible()
    assert [on for on in winners if display.locator(f"[data-chips='{on}']").evaluate(IS_ON_TOP)] == winners


def test_a_no_spin_is_never_enough(at_wheel, wheel):
    croupier = at_wheel.open("croupier")
    wheel.spin(mishap="same_direction")
    expect(headline(croupier)).to_contain_text("NO SPIN")
    assert wheel.view["no_spin"]["rotations"] >= wheel.view["rules"]["min_rotations"]
    expect(croupier.locator(".spin")).not_to_contain_text("enough")


def test_signing_out_ends_the_duty(at_wheel, wheel):
    croupier = at_wheel.open("croupier")
    expect(croupier.get_by_text("You are on duty")).to_be_visible()
    hold(croupier, "Sign out")
    expect(croupier.get_by_label("Token")).to_be_visible()
    assert wheel.get(f"/v1/rounds/{fresh_round(wheel)}")["croupier"] is None


def test_a_replaced_croupier_can_only_take_over(at_wheel, wheel):
    croupier = at_wheel.open("croupier")
    expect(croupier.get_by_text("You are on duty")).to_be_visible()
    wheel.post("other croupier", "/v1/table/sign-in", id=new_id())
    expect(croupier.locator(".calls button")).to_have_text(["Take over"])
    hold(croupier, "Take over")
    expect(croupier.locator(".calls button")).to_have_text(["No more bets"])


def test_a_free_standing_scanner_questions_any_card_of_the_hand(browser, tmp_path):
    rules = {"decks": 6, "scanner": "free_standing", "burn_each_hand": 1}
    with StaffedTable(tmp_path, "red_dog", table=UNHURRIED, red_dog=rules) as table:
        fresh_round(table)
        croupier = Screens(browser, table).open("croupier")
        table.deal("9C 2H AS")  # the first is burnt
        for again in ("2H", "9C"):
            table.deal(again)
            expect(headline(croupier)).to_have_text("Repeat or twin?")
            press(croupier, "Repeat: one card")
            expect(headline(croupier)).to_have_text("Deal the third card")
        assert table.view["cards"] == ["2H", "AS"]
        croupier.context.close()


def test_rescanning_the_same_card_ends_a_stray_no_read(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    shoe.deal("JD")
    shoe.shoe.misread()
    expect(headline(croupier)).to_have_text("Rescan the card")
    time.sleep(DOUBLE_SCAN_SECONDS * 1.2)
    shoe.deal("JD")
    press(croupier, "Repeat: one card")
    expect(headline(croupier)).to_have_text("Deal the second card")


def test_a_scan_while_the_result_shows_is_remarked_on(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    shoe.deal("5C 6D")
    shoe.confirm_hand()
    expect(headline(croupier)).to_contain_text("Consecutive")
    shoe.deal("KD")
    expect(croupier.locator(".notice")).to_contain_text("does not count")


def test_a_hand_that_a_restart_voids_with_no_bets_down_is_told_of(at_shoe, shoe):
    pages = [at_shoe.open("croupier"), at_shoe.open("display")]
    shoe.deal("QS")
    number = shoe.wait_for("dealing")["round"]
    shoe.kill()
    shoe.start()
    expect(headline(pages[0])).to_have_text("Round void: clear the cards")
    press(pages[0], "Cards are cleared")
    for page in pages:
        expect(page.get_by_text(f"The controller restarted, so round {number} is void")).to_be_visible()


def test_a_sign_in_while_the_controller_is_down_says_so_and_goes_through(at_wheel, wheel):
    croupier = at_wheel.visit("/croupier")
    croupier.get_by_label("Token").fill(wheel.tokens["croupier"])
    wheel.kill()
    try:
        press(croupier, "Sign in")
        expect(croupier.get_by_text("The table is not answering")).to_be_visible()
    finally:
        wheel.start()
    expect(croupier.get_by_text("You are on duty")).to_be_visible()


def test_a_fault_makes_a_sound(at_wheel, wheel):
    at_wheel.context.add_init_script(HEAR_TONES)
    wheel.call("void", "supervisor", reason="so that the fault voids nothing, which has a sound of its own")
    croupier = at_wheel.open("croupier")
    headline(croupier).click()  # a browser plays no sound before a touch
    expect(control(croupier, "Sound is on")).to_be_visible()
    croupier.evaluate("tones.length = 0")
    wheel.unplug()
    try:
        expect(headline(croupier)).to_have_text("Stop: call the supervisor")
        assert "sawtooth" in croupier.evaluate("tones")
    finally:
        wheel.plug()


def test_the_croupier_sees_how_long_the_dolly_may_take(at_wheel, wheel):
    croupier = at_wheel.open("croupier")
    wheel.spin("7")
    timer = croupier.get_by_role("timer").filter(has_text="for the dolly")
    first = int(timer.locator("strong").text_content())
    wait_until(lambda: int(timer.locator("strong").text_content()) < first <= 60, "it to count down")


def test_a_no_spin_that_comes_too_late_is_refused_in_the_croupiers_words(at_wheel, wheel):
    croupier = at_wheel.open("croupier")
    press(croupier, "No more bets")
    croupier.route(re.compile("/no-spin$"), lambda held: (wheel.land("7"), held.continue_()))
    hold(croupier, "No spin")
    expect(croupier.locator(".notice")).to_contain_text("The round has its result.")


def test_a_refusal_gives_the_price_and_goes_at_the_next_good_tap(at_wheel):
    terminal = at_wheel.seat("cyd", 500)
    press(terminal, "Voisins")
    expect(terminal.locator(".notice")).to_have_text(
        "Voisins costs 9, for 9 chips of 1. Your balance is 5.00: bet less, or buy in."
    )
    press(terminal, "Number 8")
    expect(figure(terminal, "On the table")).to_have_text("1.00")
    assert terminal.locator(".notice").count() == 0


def test_last_win_follows_a_correction_that_was_made_while_the_terminal_was_away(at_wheel, wheel):
    terminal = at_wheel.seat("dee", 1000)
    wheel.bet("dee", "8", 100)
    wheel.land("7")
    expect(terminal.locator(".outcome")).to_contain_text("No win")
    correction = f"/v1/rounds/{wheel.view['round']}/corrections"
    terminal.route(re.compile("/v1/me$"), lambda held: held.abort())
    wheel.kill()
    wheel.start()
    wheel.post("supervisor", correction, id=new_id(), result={"pocket": "8"}, reason="Checked on video")
    terminal.unroute_all()
    expect(figure(terminal, "Balance")).to_have_text("45.00")
    expect(figure(terminal, "Last win")).to_have_text("36.00")
