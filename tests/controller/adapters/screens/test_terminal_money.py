"""Taps that wait for the table, and what the terminal remembers and offers: wins, bets and a buy-in."""

from playwright.sync_api import expect

from simulators.live import wait_until
from tests.support.screens.browser import Screens, bets_of, figure, fresh_round, press, settle


def hold_next_change(terminal):
    held = []
    terminal.route("**/v1/bet-changes", lambda route: held.append(route), times=1)
    return held


def test_clear_takes_back_a_stack_whose_move_arrives_later(at_wheel, wheel):
    terminal = at_wheel.seat("mover", 1000)
    press(terminal, "Number 8")
    expect(figure(terminal, "On the table")).to_have_text("1.00")
    held = hold_next_change(terminal)
    for name in ("Move", "Number 8", "Number 20"):
        press(terminal, name)
    expect(terminal.locator(".chip.pending")).to_have_count(2)
    with terminal.expect_response(lambda reply: "only_block" in reply.url):
        press(terminal, "Clear")
    expect(figure(terminal, "On the table")).to_have_text("0.00")
    with terminal.expect_response("**/v1/bet-changes"):
        held[0].continue_()
    assert (bets_of(wheel, "mover"), wheel.balance("mover")) == ([], 1000)
    expect(terminal.locator(".layout .chip, .notice")).to_have_count(0)


def test_one_tap_too_many_does_not_sink_those_that_wait_with_it(at_wheel, wheel):
    terminal = at_wheel.seat("tapper", 300)
    held = hold_next_change(terminal)
    for number in (1, 2, 3, 4):
        press(terminal, f"Number {number}")
    expect(terminal.locator(".notice")).to_contain_text("Number 4 costs 1. Your balance is 0.00")
    held[0].continue_()
    expect(figure(terminal, "On the table")).to_have_text("3.00")


def test_the_last_win_and_the_last_bets_outlast_a_loss_cleared_rounds_and_a_reload(browser, wheel):
    wheel.buy_in("ada", 10_000)
    screens = Screens(browser, wheel)
    fresh_round(wheel)
    terminal = screens.seat("ada")
    for on, pocket, outcome in (("8", "8", "You win 36.00"), ("9", "7", "No win")):
        fresh_round(wheel)
        wheel.bet("ada", on, 100)
        wheel.land(pocket)
        expect(terminal.locator(".outcome")).to_contain_text(outcome)
    expect(figure(terminal, "Last win")).to_have_text("36.00")
    for cleared in range(3):
        fresh_round(wheel)
        wheel.bet("ada", "20", 100, id=f"cleared-{cleared}")
        wheel.request("platform", "DELETE", f"/v1/bets/cleared-{cleared}").raise_for_status()
    fresh_round(wheel)

    terminal.reload()
    expect(figure(terminal, "Last win")).to_have_text("36.00")
    settle(terminal)
    press(terminal, "Rebet")
    wait_until(lambda: bets_of(wheel, "ada") == [("9", 100)], "the last bet to be made again")
    asked = []
    terminal.on("request", lambda request: "/v1/rounds" in request.url and asked.append(request.url))
    press(terminal, "History")
    expect(terminal.get_by_role("dialog").locator("summary")).to_have_count(2)
    assert len(asked) == 1
    screens.context.close()


def test_a_player_who_is_told_to_buy_in_can(at_wheel, wheel):
    terminal = at_wheel.seat("bea", 500)
    expect(terminal.get_by_text("Ask to buy in")).to_be_hidden()
    press(terminal, "Voisins")
    expect(terminal.locator(".notice")).to_contain_text("bet less, or buy in")
    press(terminal, "Ask to buy in")
    expect(terminal.get_by_text("A buy-in has been asked for")).to_be_visible()
    assert [event["player"] for event in wheel.recorded("buy_in_requested")] == ["bea"]


def test_history_tells_a_raise_from_its_ante(at_shoe, shoe):
    terminal = at_shoe.seat("cyd", 5000)
    shoe.bet("cyd", "ante", 1000)
    shoe.deal("2S KH")
    press(terminal, "Raise 10")
    shoe.wait_for("drawing")
    shoe.deal("7C")
    shoe.confirm_hand()
    expect(terminal.locator(".outcome")).to_be_visible()
    press(terminal, "History")
    terminal.locator("summary").click()
    expect(terminal.locator("dialog td")).to_have_text(["Ante 10 and raise 10", "Won", "20.00", "40.00"])
