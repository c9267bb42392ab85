"""What the croupier and the players are told of a hitch, and for how long."""

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable, new_id
from tests.support.screens.browser import UNHURRIED, control, fresh_round, headline, press

NEXT_VIEW = """new Promise((resolve) => {
    const parse = JSON.parse;
    JSON.parse = (text) => (text.includes('"seconds_left"') && resolve(), parse(text));
})"""
SETUPS = {
    "angel_eye": ("baccarat", {"baccarat": {"burn": "none"}, "shoe": {"driver": "angeleye"}}),
    "witness": ("roulette", {"roulette": {"dolly": "witness"}}),
}


@pytest.fixture
def table(tmp_path, setup):
    game, sections = SETUPS[setup]
    with LiveTable(tmp_path, game, table=UNHURRIED, **sections) as live:
        yield live


def shows_notice(page, words):
    """Waits for a view as well, from which the notice learns its step. No croupier is quicker than that."""
    expect(page.locator(".notice")).to_contain_text(words)
    page.evaluate(NEXT_VIEW)


def notices(page):
    """As they are now. To wait for one to go would only wait out its time."""
    return page.locator(".notice").all_text_contents()


@pytest.mark.parametrize("setup", ["angel_eye"])
def test_a_shoes_error_shows_on_every_screen_and_goes_when_it_is_cleared(screens, table):
    croupier, display, terminal = screens.open("croupier"), screens.open("display"), screens.seat("ada")
    table.shoe.scan("2S")
    table.shoe.scan("KH")
    table.shoe.mishap("unreadable")
    for page in (croupier, display, terminal):
        expect(headline(page)).to_have_text("The shoe has stopped")
    expect(croupier.locator(".detail")).to_contain_text("Leave that card out")
    assert notices(croupier) == []
    table.shoe.mishap("slow_draw")
    shows_notice(croupier, "Draw it right out")

    table.shoe.clear_error()
    expect(headline(croupier)).to_have_text("Card to the player")
    assert notices(croupier) == []
    for page in (display, terminal):
        expect(headline(page)).to_have_text("No more bets")

    table.shoe.mishap("setting")
    shows_notice(croupier, "A setting of the shoe was changed")
    table.shoe.scan("3D")
    expect(headline(croupier)).to_have_text("Card to the banker")
    assert len(notices(croupier)) == 1  # a warning of tampering is about no step


def test_a_remark_on_a_scan_ends_with_the_next_step(at_shoe, shoe):
    croupier = at_shoe.open("croupier")
    shoe.call("void", "supervisor", reason="Equipment")
    expect(headline(croupier)).to_have_text("Round void")
    shoe.deal("JD")
    shows_notice(croupier, "Put it with the burnt cards")
    fresh_round(shoe)
    expect(headline(croupier)).to_have_text("Place your bets")
    assert notices(croupier) == []


def test_a_refusal_ends_with_the_next_step(at_wheel, wheel):
    croupier = at_wheel.open("croupier")
    press(croupier, "No more bets")
    press(croupier, "No spin")
    shows_notice(croupier, "down until it fills")
    wheel.spin("5")
    expect(control(croupier, "5 red")).to_be_enabled()
    assert notices(croupier) == []


@pytest.mark.parametrize("setup", ["witness"])
def test_a_late_witness_who_agrees_is_no_dispute_about_the_number(screens, table):
    croupier, pit = screens.open("croupier"), screens.open("pit")
    number = table.view["round"]
    table.spin("17")
    expect(headline(pit)).to_have_text("Number not confirmed")
    expect(croupier.locator(".detail")).to_have_text("The witness said nothing.")
    table.post("witness", "/v1/table/witness", id=new_id(), round=number, pocket="17")
    expect(headline(pit)).to_have_text("Late witness agrees")
    expect(croupier.locator(".detail")).to_contain_text("agrees with the wheel, but spoke too late")


@pytest.mark.parametrize("setup", ["angel_eye"])
def test_without_a_connection_the_croupier_is_told_to_stop_and_nothing_else(screens, table):
    croupier = screens.open("croupier")
    table.shoe.mishap("setting")
    shows_notice(croupier, "A setting of the shoe was changed")
    table.kill()
    expect(croupier.get_by_role("alert")).to_contain_text("No connection: stop dealing")
    expect(headline(croupier)).to_be_hidden()
    assert notices(croupier) == []
