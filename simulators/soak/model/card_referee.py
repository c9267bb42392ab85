"""What the referee also judges at any card table: the hand on the felt, and who vouched for it."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from simulators.soak.model import paytables
from simulators.soak.model.books import Result, Round, Rules
from simulators.soak.model.referee import Event, Referee
from simulators.soak.model.truth import Truth, require, second_source


@dataclass
class _Hand:
    """What the table has recorded of this round's hand."""

    read: list[str] = field(default_factory=list)
    confirmed: bool = False
    held: bool = False
    entered: bool = False
    # It came after a card that lay face up, and that the reader had missed in silence.
    late_bet: bool = False
    late_raise: bool = False


class CardReferee(Referee):
    def __init__(self, truth: Truth, rules: Rules) -> None:
        super().__init__(truth, rules)
        self._hand = _Hand()
        self._cards_left_out = False

    @abstractmethod
    def is_whole_hand(self, cards: Sequence[str]) -> bool: ...

    def whole_hand(self, drawn: Sequence[str]) -> list[str] | None:
        """The hand that these cards make, without any that were drawn too many."""
        hands = (list(drawn[:size]) for size in range(len(drawn) + 1))
        return next(filter(self.is_whole_hand, hands), None)

    def _on_round_opened(self, event: Event) -> None:
        super()._on_round_opened(event)
        require(not self._cards_left_out, "a round opened with a void hand's cards on the table")
        self._hand, self.truth.hand, self.truth.card_shown = _Hand(), [], False

    def _while_betting(self, event: Event) -> Round:
        self._hand.late_bet |= bool(self.truth.hand)
        return super()._while_betting(event)

    def _on_card(self, event: Event) -> None:
        self._hand.read.append(event["card"])

    def _on_hand_confirmed(self, event: Event) -> None:
        require(self._body(event)["cards"] == self._hand.read, "cards that differ were taken as confirmed")
        self._hand.confirmed = True

    def _on_hand_held(self, event: Event) -> None:
        self._hand.held = True
        self._call_supervisor()

    def _on_hand_entered(self, event: Event) -> None:
        require(self._hand.held, "a hand was entered that was not held")
        require(self._role(event) == "supervisor", "a croupier entered a hand")
        self._hand.entered = True

    def _on_round_void(self, event: Event) -> None:
        if self._hand.read:
            require(event["reason"] != "no_card", "a hand timed out into a void")
            self._cards_left_out = second_source(self._playing(event).rules) == "croupier"
        super()._on_round_void(event)

    def _on_cards_cleared(self, event: Event) -> None:
        self._cards_left_out = False

    def _on_shuffled(self, event: Event) -> None:
        self._cards_left_out = False

    def _judge_cards(self, event: Event, playing: Round, drawn: Sequence[str]) -> list[str]:
        """Returns the cards that were paid on."""
        hand, paid, true = self._hand, list(event["result"]["cards"]), self.whole_hand(drawn)
        if paid != true:
            self._wrong_result(f"the result is {paid}, and the truth is {true or drawn}")
        if hand.held:
            require(hand.entered, "a held hand had a result without a supervisor")
        elif second_source(playing.rules) == "croupier":
            require(hand.confirmed, "a result came without the croupier's word")
        late = hand.late_bet or (hand.late_raise and "raises_returned" not in event["result"])
        self.counts["hands paid to a stake that followed a missed card"] += late
        return paid


class RedDogReferee(CardReferee):
    def is_whole_hand(self, cards: Sequence[str]) -> bool:
        return paytables.is_whole_hand(cards)

    def _chips(self, playing: Round, on: str) -> paytables.Chips | None:
        return paytables.chips_of(None, on)

    def _choices_on_offer(self, playing: Round, position: str) -> tuple[str, ...]:
        read = self._hand.read
        return ("call", "raise") if len(read) == 2 and paytables.gap(read) > 1 else ()

    def _judge_result(self, event: Event, playing: Round) -> Result:
        cards, read = self._judge_cards(event, playing, self.truth.hand), self._hand.read
        raised, returned = "raise" in playing.choices.values(), "raises_returned" in event["result"]
        same_ranks = [card[0] for card in read[:2]] == [card[0] for card in cards[:2]]
        require(returned or same_ranks or not raised, "a raise stood on a spread that was never on the table")
        require(not returned or read != cards, "raises went back on a hand that was read rightly")
        return {"cards": cards, "raises_returned": True} if returned else {"cards": cards}

    def _on_decided(self, event: Event) -> None:
        super()._on_decided(event)
        self._hand.late_raise |= len(self.truth.hand) > 2 and self._body(event)["choice"] == "raise"
