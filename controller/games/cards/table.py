"""What every card table does with a hand: confirming, holding, entering and paying it, and the shuffle."""

import math
from typing import Annotated, Any, TypedDict, TypeVar

from msgspec import UNSET, Meta

from controller.core.actors import Actor
from controller.core.events import Maybe, Result
from controller.core.refusal import Refusal
from controller.core.round.machine import Phase
from controller.core.round.table import Table
from controller.games.cards import events, faults
from controller.games.cards.dealer import Dealer
from controller.games.cards.scanner import ScannerDealer
from controller.games.cards.state import CardState
from drivers.readings import DeviceFault, Reading

UNSHUFFLED_RUN = 4  # a shuffled deck does this about once in 400,000 tries


class ShoeView(TypedDict):
    cards: list[str]
    hold: str | None
    disputed: Annotated[bool, Meta(description="The hand waits for a supervisor to enter or void it.")]
    doubt: Annotated[str | None, Meta(description="Why the hand is disputed.")]
    extra_cards: Annotated[int, Meta(description="How many were drawn after the hand was over or held.")]
    clear_due: Annotated[bool, Meta(description="A void hand's cards must be cleared before a round opens.")]
    burns_due: int
    cards_drawn: int  # since the shuffle, burns included
    shuffle_due: bool
    unshuffled: bool
    exposed: bool  # the next scan burns a card that was called exposed
    draw: int  # a call that names it is refused once the shoe has moved on


State = TypeVar("State", bound=CardState[Any])


class CardTable(Table[State]):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.dealer = self.new_dealer()

    def new_dealer(self) -> Dealer:
        return ScannerDealer(self, self.state)

    def read(self, reading: Reading, at: float) -> None:
        self.dealer.read(reading, at)

    # What a dealer asks of the table

    def end_play(self, cause: str) -> None:
        """Nobody bets or raises on a card that lies face up."""
        if self.state.phase == Phase.BETTING:
            self.close_bets(cause)
        elif self.state.phase == Phase.DECIDING:
            self.close_decisions(cause)

    def hand_goes_on(self) -> None:
        """After a card that does not end the hand. Here a game may offer its players a choice."""

    def finish_hand(self) -> None:
        if self.state.settings.confirm == "auto":
            self._pay()
        else:
            self.emit(events.HandRead())

    def hold(self, cause: str, **said: Any) -> None:
        """Leaves the hand to a supervisor. `said` are the event's fields for what a croupier said."""
        self.end_play(cause)
        self.emit(events.HandHeld(cause=cause, **said))
        self.notice("hand_held", f"{self.dealer.DOUBTS[cause]} A supervisor must enter the hand or void it.")
        self.dealer.hand_held()

    def _pay(self) -> None:
        self.emit(Result(result=self.state.outcome))
        self.settle()

    def refuse_card(self, card: str) -> None:
        self.end_play("card")
        self.emit(events.CardRefused(evidence={"card": card}))
        self.fault(faults.TOO_MANY_COPIES, needs_supervisor=True)
        self.call_for_shuffle("too_many_copies")

    def watch_the_shoe(self) -> None:
        settings = self.state.settings
        if self.state.run_in_order >= UNSHUFFLED_RUN:
            self.notice("unshuffled", "Cards are coming in a new deck's order. Close the table and shuffle.")
        if sum(self.state.drawn.values()) * 100 >= 52 * settings.decks * settings.cut_card_percent:
            self.call_for_shuffle("depth")

    def call_for_shuffle(self, cause: str, by: Maybe[str] = UNSET) -> None:
        if self.state.settings.shuffle == "cut_card" and not self.state.shuffle_due:
            self.emit(events.ShuffleDue(cause=cause, by=by))

    # Waiting

    def remind_staff(self) -> None:
        message = "The hand has waited two minutes for a person. The croupier's screen says what is wanted."
        self.notice("hand_waiting", message)
        self.start_timer(math.inf)

    def waiting_for(self) -> DeviceFault | None:
        shoe = self.dealer.waiting_for()
        clear = (shoe or self.dealer.CLEAR_CARDS) if self.state.clear_due else None
        shuffle = faults.SHUFFLE_DUE if self.state.shuffle_due else None
        return super().waiting_for() or clear or shuffle or shoe

    def _open_round(self) -> None:
        super()._open_round()
        self.dealer.round_opened()

    # What staff can say

    def confirm_hand(self, by: Actor, cards: list[str], reason: str | None) -> None:
        state = self.state
        if state.doubt:
            raise Refusal("needs_supervisor", "Leave the cards and call the supervisor, who now decides.")
        if cards != state.cards:
            self.hold("cards_differ", by=by.name, reason=reason, cards=cards)
        else:
            state.procedure.check_event(events.HandConfirmed, state.phase)
            self.emit(events.HandConfirmed(cards=cards, by=by.name))
            self._pay()

    def dispute(self, cause: str, by: Actor, reason: str | None) -> None:
        if self.state.doubt:
            raise Refusal("already_held", "The hand is already held: call the supervisor.")
        self.hold(cause, by=by.name, reason=reason)

    def enter_hand(self, by: Actor, cards: list[str], reason: str) -> None:
        state = self.state
        try:
            cards = state.rules.outcome({"cards": cards})["cards"]
        except ValueError as error:
            raise Refusal("bad_result", f"That is no hand: {error}.", 422) from None
        if state.has_stakes and not state.bets_came_before(cards):
            message = "The table missed this hand's first card, so bets may have followed it. Void the round."
            raise Refusal("hand_begun_unseen", message)
        if not state.can_have_dealt(cards):
            raise Refusal("too_many_copies", "One of those cards has come out as often as the shoe holds it.")
        self.emit(events.HandEntered(cards=cards, by=by.name, reason=reason))
        self.watch_the_shoe()
        self._pay()

    def clear_cards(self, by: Actor) -> None:
        if shoe := self.dealer.waiting_for():
            raise Refusal(shoe.code, f"{shoe.message} {shoe.remedy}")
        self.emit(events.CardsCleared(by=by.name))
        self.tick()

    def call_cut_card(self, by: Actor) -> None:
        self._need_cut_card_game()
        if self.state.shuffle_due:
            raise Refusal("already_due", "A shuffle is already due.")
        self.call_for_shuffle("cut_card", by=by.name)

    def confirm_shuffle(self, by: Actor) -> None:
        self._need_cut_card_game()
        self.emit(events.Shuffled(by=by.name))
        self.dealer.shuffled()

    def _need_cut_card_game(self) -> None:
        if self.state.settings.shuffle != "cut_card":
            raise Refusal("wrong_game", "This table shuffles before every hand and asks for no confirmation.")

    def view(self) -> ShoeView:
        state = self.state
        return {
            "cards": state.result["cards"] if state.result else state.cards,
            "hold": "repeat_or_twin" if state.queried else "misread" if state.misread else None,
            "disputed": state.disputed,
            "doubt": self.dealer.DOUBTS[state.doubt] if state.disputed and state.doubt else None,
            "extra_cards": state.extra_cards,
            "clear_due": state.clear_due,
            "burns_due": state.burns_due,
            "cards_drawn": sum(state.drawn.values()),
            "shuffle_due": state.shuffle_due,
            "unshuffled": state.run_in_order >= UNSHUFFLED_RUN,
            "exposed": state.exposed and state.takes_cards,
            "draw": state.draw,
        }


AnyCardTable = CardTable[Any]
