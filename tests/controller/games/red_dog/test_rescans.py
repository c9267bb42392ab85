"""A card that passes the scanner again."""

import pytest

from controller.games.cards.commands import CallUnreadCard, RepeatOrTwin
from simulators.virtual import CROUPIER


def dealt_to_a_choice(virtual, **settings):
    table = virtual("red_dog", red_dog={"burn_each_hand": 1, **settings})
    table.bet("a", "ante", 1000)
    table.deal("KD", "2H", "AS")  # the first is burnt
    return table


def test_a_scanner_in_the_shoe_takes_any_card_but_the_last_as_new(virtual):
    table = dealt_to_a_choice(virtual, decks=6)
    table.deal("2H")
    assert table.view["result"] == {"cards": ["2H", "AS", "2H"]}


@pytest.mark.parametrize("again", ["2H", "KD"])
@pytest.mark.parametrize("decks", [1, 6])
def test_a_free_standing_scanner_questions_any_card_of_the_hand(virtual, again, decks):
    table = dealt_to_a_choice(virtual, decks=decks, scanner="free_standing")
    table.deal(again)
    assert (table.view["hold"], table.view["cards"]) == ("repeat_or_twin", ["2H", "AS"])
    table.do(RepeatOrTwin, CROUPIER, answer="repeat")
    table.deal("9C")
    assert table.view["result"] == {"cards": ["2H", "AS", "9C"]}

    table.wait_for("betting")
    table.deal("AS", "2H")  # the last hand's cards are not this one's
    assert (table.view["hold"], table.view["cards"]) == (None, ["2H"])


@pytest.mark.parametrize(("decks", "phase"), [(6, "confirming"), (1, "fault")])
def test_its_twin_is_dealt_if_the_shoe_holds_one(virtual, decks, phase):
    table = dealt_to_a_choice(virtual, decks=decks, scanner="free_standing")
    table.deal("2H")
    table.do(RepeatOrTwin, CROUPIER, answer="twin")
    assert table.phase == phase


@pytest.mark.parametrize("decks", [1, 6])
@pytest.mark.parametrize("called", [False, True])
def test_a_stray_misread_ends_when_the_same_card_is_rescanned(virtual, decks, called):
    table = virtual("red_dog", red_dog={"decks": decks})
    table.deal("2H")
    table.do(CallUnreadCard, CROUPIER) if called else table.misread()
    table.deal("2H")
    if decks > 1:
        table.do(RepeatOrTwin, CROUPIER, answer="repeat")
    assert (table.view["hold"], table.view["cards"]) == (None, ["2H"])
    assert len(table.events_of("misread_cleared")) == 1


def test_a_quick_double_scan_does_not_explain_a_misread_away(virtual):
    table = virtual("red_dog")
    table.feed([*table.scanner.scan("2H"), *table.scanner.misread(), *table.scanner.scan("2H")])
    table.step()
    assert (table.view["hold"], len(table.events_of("double_scan"))) == ("misread", 1)
