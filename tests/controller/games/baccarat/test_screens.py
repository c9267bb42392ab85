"""Baccarat played by clicking, against a real controller and a simulated shoe."""

from itertools import product

import pytest
from playwright.sync_api import expect

from controller.games.baccarat.hand import deal
from simulators.live import LiveTable
from tests.support.screens.browser import (
    PHONE,
    UNHURRIED,
    Screens,
    chromium,
    confirm,
    figure,
    fresh_round,
    headline,
    hold,
    press,
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def screens(browser, tmp_path, request):
    with LiveTable(tmp_path, "baccarat", table=UNHURRIED, **request.param) as table:
        window = Screens(browser, table)
        yield window
        window.context.close()
    assert window.mishaps == []


def at_a_table(**sections):
    return pytest.mark.parametrize("screens", [sections], indirect=True, ids=[""])


def scan(table, cards):
    for card in cards.split():
        table.shoe.scan(card)


def tap_cards(pit, *cards):
    for card in cards:
        press(pit.get_by_role("dialog"), card)


def expect_road(page, road, words):
    expect(page.locator(f"[data-road='{road}']")).to_have_attribute("aria-label", words)


def cards_on(page, side):
    return page.locator(f".side.{side} .card").evaluate_all("(cards) => cards.map((card) => card.ariaLabel)")


@at_a_table(baccarat={"commission": "ez"})
def test_a_hand_on_every_screen_from_the_shuffle_to_a_correction(screens):
    table = screens.table
    croupier, display, pit = (screens.open(name) for name in ("croupier", "display", "pit"))
    phone = screens.seat("ana", 5000)
    phone.set_viewport_size(PHONE)
    told = expect(headline(croupier))
    table.open()
    press(croupier, "Shoe is shuffled")
    told.to_have_text("Turn over the first card")
    scan(table, "2S")
    told.to_have_text("Burn two cards")
    scan(table, "9C KD")
    told.to_have_text("Place your bets")

    for chip, bet in (("10", "Banker"), ("2", "Dragon 7"), ("1", "Player pair"), ("5", "Tie")):
        press(phone, f"Chip {chip}")
        press(phone, bet)
    expect(figure(phone, "On the table")).to_have_text("18.00")
    press(croupier, "No more bets")
    for side, card in zip(("player", "banker") * 2, ("7S", "KH", "7D", "4C"), strict=True):
        told.to_have_text(f"Card to the {side}")
        scan(table, card)
    expect(croupier.locator(".detail")).to_have_text("Player draws on 4.")
    press(pit, "Enter a card")
    expect(pit.locator("dialog h2")).to_have_text("Enter the player's third card")
    press(pit, "Cancel")
    press(croupier, "Cut card is out")
    expect(croupier.locator(".warnings")).to_contain_text("Last hand of the shoe")
    scan(table, "6H")
    expect(croupier.locator(".detail")).to_have_text("Banker draws on 4 against a third card of 6.")
    scan(table, "3C")
    told.to_have_text("Check the cards")
    assert cards_on(croupier, "player") == ["7 of spades", "7 of diamonds", "6 of hearts"]
    press(croupier, "Confirm the cards")

    told.to_have_text("Stand: banker wins 7 over 0")
    expect(headline(display)).to_have_text("Banker wins 7 over 0")
    expect(display.locator(".total")).to_have_text(["0", "7"])
    assert cards_on(display, "banker") == ["king of hearts", "4 of clubs", "3 of clubs"]
    expect(phone.locator(".spot.won small")).to_have_text(["11 to 1", "40 to 1"])  # not the banker
    expect(figure(phone, "Balance")).to_have_text("136.00")  # a push, 40 to 1, 11 to 1 and a loss
    for page in (display, phone):
        expect_road(page, "big", "Big road: Banker and Player pair")
    scan(table, "QD")
    told.to_have_text("A card too many")

    press(pit, "Correct")
    tap_cards(pit, "7 of spades", "king of hearts", "2 of diamonds", "5 of clubs")
    press(pit, "Take back")
    expect(pit.locator(".wanted")).to_have_text("Tap the banker's second card.")
    tap_cards(pit, "9 of clubs")
    expect(pit.locator(".wanted")).to_have_text("Tie at 9.")
    expect(pit.locator(".preview td")).to_have_text(["ana", "-49.00", "87.00"])
    press(pit, "Checked on video")
    press(pit, "Correct the round")
    expect(headline(display)).to_have_text("Tie at 9")
    for page in (display, phone):
        expect_road(page, "bead", "Bead plate: Tie")
    press(phone, "Menu")
    press(phone, "History")
    expect(phone.get_by_role("dialog")).to_contain_text("Dragon 7")
    assert table.balance("ana") == 5000 - 300 + 8 * 500

    fresh_round(table)  # which shuffles
    expect_road(display, "bead", "Bead plate: empty")


@pytest.mark.slow
@at_a_table(baccarat={"burn": "none"}, shoe={"driver": "angeleye"})
def test_the_pit_enters_a_hand_that_an_angel_eye_doubts(screens):
    table = screens.table
    croupier, display, pit = (screens.open(name) for name in ("croupier", "display", "pit"))
    told = expect(headline(croupier))
    table.shoe.angel_eye.dialect = "withheld"
    fresh_round(table)
    table.buy_in("bo", 1000)
    table.bet("bo", "player", 1000)
    scan(table, "2S KH 3D 4C")
    told.to_have_text("Follow the shoe")
    expect(display.locator(".card.back")).to_have_count(4)
    expect(croupier.locator(".calls button")).to_have_text(["The cards differ", "Cut card is out"])
    table.shoe.mishap("key")
    expect(croupier.locator("#notices")).to_contain_text("key")
    expect(pit.locator(".activity")).to_contain_text("key")
    table.shoe.mishap("slow_draw")
    for page in (croupier, pit):
        expect(headline(page)).to_have_text("The shoe has stopped")
    table.shoe.mishap("wrong_verdict")
    scan(table, "6H 5S")

    told.to_have_text("Leave the cards: call the supervisor")
    expect(headline(display)).to_have_text("Waiting for a supervisor")
    for page in (croupier, pit):
        expect(page.locator(".detail")).to_contain_text("not those that its cards give")
    expect(pit.locator(".advice")).to_contain_text("The shoe says")
    press(pit, "Enter the hand")
    tap_cards(pit, "4 of hearts", "2 of spades", "5 of clubs")
    press(pit, "Checked on the table")
    pit.locator("dialog footer .primary").click()
    expect(pit.locator("dialog .problem")).to_contain_text("The hand is not complete")
    tap_cards(pit, "3 of diamonds")
    expect(pit.locator(".wanted")).to_have_text("Player wins 9 over 5.")
    pit.locator("dialog footer .primary").click()
    told.to_have_text("Stand: player wins 9 over 5")
    assert table.balance("bo") == 2000

    fresh_round(table)
    hold(croupier, "The cards differ")
    expect(headline(pit)).to_have_text("Hand held")
    expect(pit.locator(".advice")).to_contain_text("No card of this hand was read")
    confirm(pit, "Void round", "Equipment")
    told.to_have_text("Round void: clear the cards")

    fresh_round(table)
    table.shoe.mishap("overdraw_kept")
    scan(table, "2S 4H 3D 5C")
    press(croupier, "Confirm the cards")
    expect(croupier.locator(".warnings")).to_contain_text("the next hand takes no bets")
    told.to_have_text("Stand: banker wins 9 over 5")
    table.post("supervisor", "/v1/table/close")
    table.open()
    expect(headline(display)).to_have_text("No bets on this hand")


@pytest.mark.slow
@at_a_table()
def test_the_pits_picker_draws_as_the_table_does(screens):
    firsts = [f"{rank}S" for rank in "A23456789K"]
    hands = [[player, banker, "TH", "QH"] for player, banker in product(firsts, repeat=2)]
    hands += [[*hand, third] for hand in hands if deal(hand).next_card for third in firsts]
    asked = screens.open("pit").evaluate(
        """async (hands) => {
            const { deal, nextCard } = await import("/static/game/drawing.js");
            return hands.map((cards) => nextCard(deal(cards)));
        }""",
        hands,
    )
    assert asked == [deal(hand).next_card for hand in hands]
