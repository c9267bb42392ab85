"""Red Dog played by clicking, against a real controller and a simulated shoe."""

import time
from collections.abc import Iterator

import pytest
from playwright.sync_api import expect

from controller.games.cards.scanner import DOUBLE_SCAN_SECONDS
from simulators.live import LiveTable
from tests.support.screens.browser import UNHURRIED, Screens, confirm, figure, headline, press


@pytest.fixture(scope="module")
def table(tmp_path_factory: pytest.TempPathFactory) -> Iterator[LiveTable]:
    rules = {"decks": 6, "shuffle": "cut_card", "burn_each_hand": 1, "pays": {"spread_3": 3}}
    with LiveTable(tmp_path_factory.mktemp("red-dog"), "red_dog", table=UNHURRIED, red_dog=rules) as live:
        yield live


def test_a_raise_is_paid_and_needs_the_balance(screens: Screens, table: LiveTable) -> None:
    rich, poor, display = screens.seat("hal", 5000), screens.seat("ivy", 1500), screens.open("display")
    for terminal in (rich, poor):
        press(terminal, "Chip 10")
        press(terminal, "Ante")
        expect(figure(terminal, "On the table")).to_have_text("10.00")
    for card in ("KD", "5S", "9H"):  # the first is burnt
        table.shoe.scan(card)

    expect(display.locator(".puck")).to_have_text("3")
    expect(figure(display, "Spread 3")).to_have_text("3 to 1")
    expect(poor.get_by_role("button", name="Raise 10")).to_be_disabled()
    press(poor, "Call")
    press(rich, "Raise 10")
    expect(rich.locator(".raise .chip")).to_have_text("10")
    table.wait_for("drawing")
    table.shoe.scan("7C")
    expect(headline(rich)).to_have_text("Waiting for the croupier")
    table.confirm_hand()

    expect(rich.locator(".outcome")).to_contain_text("You win 80.00")
    assert (table.balance("hal"), table.balance("ivy")) == (5000 + 3 * 2000, 1500 + 3 * 1000)
    expect(headline(display)).to_have_text("Players win 3 to 1")
    laid_out = display.locator(".hand .card").evaluate_all("(cards) => cards.map((card) => card.ariaLabel)")
    assert laid_out == ["5 of spades", "7 of clubs", "9 of hearts"]


def test_the_croupier_and_the_pit_get_a_hand_through_every_hold(screens: Screens, table: LiveTable) -> None:
    croupier, pit = screens.open("croupier"), screens.open("pit")
    told = expect(headline(croupier))
    table.buy_in("jo", 1000)
    table.bet("jo", "ante", 500)
    press(croupier, "No more bets")
    told.to_have_text("Burn one card")
    table.shoe.scan("2D")
    expect(croupier.locator(".headline")).to_contain_text("Deal the first card")
    confirm(croupier, "Exposed card", "Dropped")
    told.to_have_text("Burn one card")
    table.shoe.scan("JS")
    table.shoe.scan("8H")
    told.to_have_text("Deal the second card")

    time.sleep(DOUBLE_SCAN_SECONDS * 1.2)  # any sooner is a double scan
    table.shoe.scan("8H")
    told.to_have_text("Repeat or twin?")
    answers = ["Repeat: one card", "Twin: two cards", "The cards differ"]
    expect(croupier.locator(".calls button")).to_have_text(answers)
    press(croupier, "Twin: two cards")
    told.to_have_text("Deal the third card")
    press(croupier, "Cut card is out")
    expect(croupier.locator(".warnings")).to_have_text("Shuffle after this hand.")
    table.shoe.misread()
    told.to_have_text("Rescan the card")
    confirm(pit, "Enter a card", "Card will not scan", choose="8 of clubs")
    press(croupier, "Confirm the cards")
    told.to_have_text("Three of a kind pays 11 to 1")
    assert table.balance("jo") == 1000 + 11 * 500
    expect(pit.locator(".recall .timeline")).to_contain_text("8 of clubs, entered by hand")
    expect(croupier.locator(".calls button")).to_have_count(0)  # the cards are still on the table

    press(pit, "Correct")
    for card in ("8 of hearts", "9 of hearts"):
        press(pit.get_by_role("dialog"), card)
    expect(pit.locator(".preview td")).to_have_text(["jo", "-55.00", "10.00"])
    press(pit, "Checked on video")
    press(pit, "Correct the round")
    told.to_have_text("Consecutive: a push")
    assert table.balance("jo") == 1000
    table.post("supervisor", "/v1/table/close")
    table.open()
    press(croupier, "Shoe is shuffled")
    told.to_have_text("Place your bets")
