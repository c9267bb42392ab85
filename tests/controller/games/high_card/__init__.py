"""A toy game, to show what a new one takes. Of two cards, left and right, the higher pays 19 to 20."""

from fractions import Fraction
from itertools import product

from controller.core.game import Game
from controller.core.money.rules import LOSES, PayoutRule, Rules, Wager
from controller.core.round.machine import Procedure
from controller.games.cards import audit, deck, faults
from controller.games.cards.procedure import ALWAYS_AT_A_SHOE, CARD_PHASES
from controller.games.cards.settings import CardSettings
from controller.games.cards.state import CardState
from controller.games.cards.table import CardTable


class Settings(CardSettings):
    def burns_after_shuffle(self, first_card):
        """As in baccarat, the first card says how many more are burnt."""
        return 1 + (deck.rank(first_card) if first_card else 0)


class HighCard(Rules):
    def wagers(self):
        return {side: Wager.on(side) for side in ("left", "right")}

    def payout_rule(self, position, outcome, choice):
        if outcome["winner"] == "tie":
            return PayoutRule.push()
        return PayoutRule.win(Fraction(19, 20)) if outcome["winner"] == position else LOSES

    def outcome(self, stated):
        left, right = cards = deck.stated_cards(stated, self.settings.decks)
        lead = deck.rank(left) - deck.rank(right)
        return {"cards": cards, "winner": "left" if lead > 0 else "right" if lead else "tie"}

    def chances(self):
        for left, right in product(deck.RANKS, repeat=2):
            yield [
                (self.outcome({"cards": [left + "S", right + "H"]}), Fraction(4 - (left == right), 13 * 51))
            ]


class State(CardState):
    @property
    def hand_is_complete(self):
        return len(self.cards) == 2


HIGH_CARD = Game(
    name="high_card",
    title="High card",
    device="shoe",
    settings=Settings,
    template="\n[high_card]\n",
    rules=HighCard,
    procedure=Procedure(CARD_PHASES, always=ALWAYS_AT_A_SHOE),
    state=State,
    table=CardTable,
    audit=audit.audit_cards,
    outcome=deck.Hand,
    describe=deck.describe,
    faults=faults.FAULT_CODES,
    notices=faults.NOTICE_CODES,
)
