"""What the referee also judges at a baccarat table: the burn, the roads, and a shoe that announces hands."""

from collections.abc import Mapping, Sequence
from typing import Any

from simulators.soak.model import baccarat, paytables
from simulators.soak.model.books import Result, Round, Rules
from simulators.soak.model.card_referee import CardReferee
from simulators.soak.model.referee import INSTANT, Event
from simulators.soak.model.truth import Ask, Truth, Violation, require

HANDS_ON_ENDLESS_ROADS = 90
SILENT_HAND_SECONDS = 120


class BaccaratReferee(CardReferee):
    def __init__(self, truth: Truth, rules: Rules) -> None:
        super().__init__(truth, rules)
        self._roads_from = 1  # the shoe's first round

    def is_whole_hand(self, cards: Sequence[str]) -> bool:
        return baccarat.is_whole_hand(cards)

    def _chips(self, playing: Round, on: str) -> paytables.Chips | None:
        return {on.lower(): 1} if on.lower() in baccarat.positions(playing.rules["baccarat"]) else None

    def _is_inside(self, position: str) -> bool:
        return position not in baccarat.MAIN_BETS

    def _cards_drawn(self) -> list[str]:
        return self.truth.hand

    def _judge_result(self, event: Event, playing: Round) -> Result:
        cards = self._judge_cards(event, playing, self._cards_drawn())
        require(baccarat.is_whole_hand(cards), f"the drawing rules do not end a hand at {cards}")
        if self._shuffles_every_hand and len(self._on_the_roads()) >= HANDS_ON_ENDLESS_ROADS:
            self._roads_from = playing.number
        return baccarat.result(cards)

    def _on_round_corrected(self, event: Event) -> None:
        stated = self._body(event)["result"]
        require(not stated or baccarat.is_whole_hand(stated["cards"]), "a round was corrected to no hand")
        super()._on_round_corrected(event)

    @property
    def _shuffles_every_hand(self) -> bool:
        return bool(self.rules["baccarat"]["shuffle"] == "every_hand")

    def _on_shuffled(self, event: Event) -> None:
        super()._on_shuffled(event)
        self._roads_from = len(self.books.finished) + 1

    def _on_the_roads(self) -> list[tuple[int, list[str]]]:
        rounds = (self.books.finished[n] for n in range(self._roads_from, len(self.books.finished) + 1))
        return [(played.number, played.result["cards"]) for played in rounds if played.result]

    def answered(self, ask: Ask, reply: Mapping[str, Any]) -> None:
        super().answered(ask, reply)
        if ask.route == "roads":
            hands = [(number, baccarat.result(cards)) for number, cards in self._on_the_roads()]
            right = [
                (number, hand["winner"], baccarat.has_pair(hand["player"]), baccarat.has_pair(hand["banker"]))
                for number, hand in hands
            ]
            shown = [(b["round"], b["winner"], b["player_pair"], b["banker_pair"]) for b in reply["bead"]]
            if shown != right:
                raise Violation(f"the bead plate shows {shown}, and should show {right}")


class ScannerReferee(BaccaratReferee):
    """With a scanner, it is the table that counts the burn."""

    def __init__(self, truth: Truth, rules: Rules) -> None:
        super().__init__(truth, rules)
        self._burns_owed = 0
        self._first_card_due = self._exposed = False

    def _fresh_shoe(self) -> None:
        self._first_card_due = self.rules["baccarat"]["burn"] == "first_card"
        self._burns_owed = int(self._first_card_due)

    def _on_shuffled(self, event: Event) -> None:
        super()._on_shuffled(event)
        self._fresh_shoe()

    def _on_round_opened(self, event: Event) -> None:
        super()._on_round_opened(event)
        self._exposed = False
        if self._shuffles_every_hand:
            self._fresh_shoe()

    def _on_card_exposed(self, event: Event) -> None:
        self._exposed = True

    def _on_card_burnt(self, event: Event) -> None:
        if self._first_card_due and self.rules["baccarat"]["burn"] == "first_card":
            self._burns_owed += baccarat.pips(event["evidence"]["card"])
        self._first_card_due = False
        if self._exposed and self.books.playing:
            self._exposed = False
        else:
            require(self._burns_owed, "a card was burnt that should have been dealt")
            self._burns_owed -= 1

    def _on_card(self, event: Event) -> None:
        require(not (self._burns_owed or self._exposed), "a card was dealt that should have been burnt")
        super()._on_card(event)


class AngelEyeReferee(BaccaratReferee):
    """This shoe deals whether a round is open or not, so a result must also be the right hand's."""

    def __init__(self, truth: Truth, rules: Rules) -> None:
        super().__init__(truth, rules)
        self._last_card_at = 0.0
        self._end_unheard = False  # of the hand before this round's, so the table may think it still open

    def _on_round_opened(self, event: Event) -> None:
        super()._on_round_opened(event)
        self._end_unheard = any(hand.garbled for hand in self.truth.shoe_hands[-1:])
        self.truth.shoe_hands = [hand for hand in self.truth.shoe_hands if not hand.is_over]

    def _on_card_drawn(self, event: Event) -> None:
        self._last_card_at = self.truth.now

    def _on_hand_held(self, event: Event) -> None:
        super()._on_hand_held(event)
        if event["cause"] == "timed_out":
            waited = self.truth.now - self._last_card_at
            require(waited > SILENT_HAND_SECONDS - INSTANT, "a hand timed out too soon")
        elif "by" not in event:
            doubtful = any(hand.garbled or hand.misjudged for hand in self.truth.shoe_hands)
            require(
                doubtful or self._end_unheard,
                f"a hand that was dealt and heard rightly was held: {event['cause']}",
            )

    def _cards_drawn(self) -> list[str]:
        hand = self.truth.shoe_hand
        if hand is None:
            raise Violation(f"a result came from no hand of this round: {self.truth.shoe_hands}")
        if not self._hand.held:
            require(hand.is_over, "a hand was paid before the shoe had given its result")
            require(not hand.misjudged, "a hand was paid though the shoe disagreed")
            require(not hand.garbled, "a hand was paid though messages of it were lost")
        if self._progress.last_bet_at >= hand.seen_at:
            require(hand.misread and not hand.begun_heard, "a hand was bet on after its first card was seen")
            self._hand.late_bet = True
        return hand.cards
