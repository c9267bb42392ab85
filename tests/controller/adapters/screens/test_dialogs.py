"""A dialog belongs to its moment."""

import re

from playwright.sync_api import expect

from simulators.live import new_id, wait_until
from tests.support.screens.browser import control, headline, hold, press, settle


def closes_and_says(page, why):
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".notice")).to_contain_text(why)


def delay_next_call(page, route, until):
    """The request reaches the table only after `until` has run."""
    page.route(re.compile(f"/v1/table/{route}$"), lambda held: (until(), held.continue_()), times=1)


def confirm_dialog(page):
    page.locator("dialog footer .primary").click()


def test_a_late_no_spin_does_not_cancel_the_next_ball(at_wheel, wheel):
    def the_wheel_calls_its_own_and_is_spun_again():
        wheel.spin(mishap="short_spin")
        wheel.wheel.speed = 1
        spins.append(wheel.wheel.spin("17"))
        wait_until(lambda: len(wheel.recorded("ball_launched")) == 2, "the second ball")

    spins, speed = [], wheel.wheel.speed
    croupier = at_wheel.open("croupier")
    press(croupier, "No more bets")
    delay_next_call(croupier, "no-spin", the_wheel_calls_its_own_and_is_spun_again)
    with croupier.expect_response(re.compile("/no-spin$")):
        hold(croupier, "No spin")
        if croupier.get_by_role("dialog").count():  # as the last release asked
            press(croupier, "Interference")
            confirm_dialog(croupier)
    wheel.wheel.speed = speed
    wheel.wheel.wait_until_over(spins[0])
    assert [event["reason"] for event in wheel.recorded("no_spin")] == ["too_few_rotations"]
    expect(headline(croupier)).to_have_text("Place the dolly")


def test_exposed_card_closes_when_a_card_is_read(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    press(croupier, "Exposed card")
    shoe.deal("4D")
    closes_and_says(croupier, "A card was read meanwhile.")
    assert shoe.recorded("card_exposed") == []


def test_an_exposed_card_that_is_overtaken_on_its_way_burns_nothing(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    press(croupier, "Exposed card")
    press(croupier, "Dropped")
    delay_next_call(croupier, "exposed-card", lambda: (shoe.deal("4C"), shoe.wait_for("dealing")))
    with croupier.expect_response(re.compile("/exposed-card$")):
        confirm_dialog(croupier)
    assert shoe.recorded("card_exposed") == []
    closes_and_says(croupier, re.compile("The shoe has moved on|A card was read meanwhile"))


def test_a_dolly_that_a_dispute_overtakes_pays_nothing(at_wheel, wheel):
    supervisor = at_wheel.open("croupier", wheel.tokens["supervisor"])
    wheel.spin("7")
    press(supervisor, "20 black")
    delay_next_call(supervisor, "dolly", lambda: wheel.call("dolly", pocket="28"))
    with supervisor.expect_response(re.compile("/dolly$")):
        press(supervisor, "Dolly on 20 black")
    assert wheel.view["result"] is None


def test_enter_the_number_closes_when_a_colleague_calls_no_spin(at_wheel, wheel):
    pit = at_wheel.open("pit")
    wheel.spin("7")
    wheel.call("dolly", pocket="28")
    press(pit, "Enter the number")
    wheel.call("no-spin", "other supervisor", reason="Foreign object")
    closes_and_says(pit, "That ball was a no spin.")


def test_no_dialog_hides_a_fault(at_shoe, shoe):
    croupier, pit = at_shoe.open("croupier"), at_shoe.open("pit")
    press(croupier, "No more bets")
    press(croupier, "Exposed card")
    press(pit, "Close table")
    shoe.unplug()
    try:
        closes_and_says(croupier, "The table has a fault.")
        expect(headline(croupier)).to_have_text("Stop: call the supervisor")
        expect(pit.locator(".notice")).to_contain_text("Fault")
    finally:
        shoe.plug()


def preview_correction(at_wheel, player):
    """The player has won on 5, and the pit is about to make it 24."""
    wheel = at_wheel.table
    wheel.buy_in(player, 1000)
    wheel.bet(player, "5", 100)
    wheel.land("5")
    pit = at_wheel.open("pit")
    press(pit, "Correct")
    press(pit, "24 black")
    expect(pit.locator(".preview td")).to_have_text([player, "-36.00", "9.00"])
    press(pit, "Checked on video")
    return pit, f"/v1/rounds/{wheel.view['round']}"


def test_a_colleagues_correction_closes_the_dialog(at_wheel, wheel):
    pit, round = preview_correction(at_wheel, "ann")
    wheel.post(
        "other supervisor", f"{round}/corrections", id=new_id(), result={"pocket": "9"}, reason="video"
    )
    closes_and_says(pit, "pit-2 has corrected round")
    assert wheel.get(round)["result"] == {"pocket": "9"}


def test_a_debt_that_was_not_previewed_is_shown_before_it_is_made(at_wheel, wheel):
    pit, round = preview_correction(at_wheel, "bob")
    wheel.post("platform", "/v1/cash-outs", id=new_id(), player="bob")
    with pit.expect_response(re.compile("/corrections$")):
        confirm_dialog(pit)
    assert wheel.balance("bob") == 0
    expect(pit.locator("dialog .problem")).to_contain_text("The figures have changed")
    expect(pit.locator(".preview")).to_contain_text("This leaves one player in debt.")
    settle(pit)
    control(pit, "Correct the round").click()
    expect(pit.get_by_role("dialog")).to_have_count(0)
    assert (wheel.balance("bob"), wheel.get(round)["result"]) == (-3600, {"pocket": "24"})
