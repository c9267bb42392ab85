"""Dealing a hand, and making sure of every card in it. A game says only when the hand is complete."""

import math
from typing import Any, NamedTuple, TypeVar

from msgspec import UNSET
from typing_extensions import TypedDict

from controller.core.actors import Actor
from controller.core.events import Maybe, Result
from controller.core.refusal import Refusal
from controller.core.table import CLOSED_BETS_SECONDS, Table
from controller.games.cards import events, faults
from controller.games.cards.state import CardState
from drivers.readings import DeviceFault, Misread, Reading, Scanned

DOUBLE_SCAN_SECONDS = 0.5
MAX_SCANS_WHILE_HELD = 8
UNSHUFFLED_RUN = 4  # a shuffled deck does this about once in 400,000 tries
SHUFFLE_DUE = DeviceFault("shuffle", "The shoe is due a shuffle.", "Shuffle, then confirm it.")


class _When(NamedTuple):
    """When a scan was made. After a stall only a range is known."""

    earliest: float = -math.inf
    latest: float = -math.inf


class _LastScan(NamedTuple):
    card: str | None = None
    when: _When = _When()
    round: int | None = None  # None between hands


class _ByHand(TypedDict, total=False):
    """How a card is marked that a supervisor entered."""

    manual: bool
    by: str
    reason: str


class ShoeView(TypedDict):
    cards: list[str]
    hold: str | None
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
        self._last = _LastScan()
        self._held_back: list[tuple[Scanned | Misread, _When]] = []  # until the croupier says repeat or twin

    def read(self, reading: Reading, at: float) -> None:
        if isinstance(reading, Scanned | Misread):
            self._scanned(
                reading, _When(at if self.stalled_since is None else min(at, self.stalled_since), at)
            )

    def _scanned(self, scan: Scanned | Misread, when: _When) -> None:
        if self.state.queried and len(self._held_back) < MAX_SCANS_WHILE_HELD:
            self._held_back.append((scan, when))
        elif self.state.queried:
            self.fault(faults.TOO_MANY_SCANS)
        elif isinstance(scan, Misread):
            self._misread(scan)
        elif scan.card == self._last.card:
            self._same_card_again(scan, when)
        elif self._may_have_come_back(scan.card):
            self._last = _LastScan(scan.card, when, self.state.round)
            self._query(scan.card)
        else:
            self._take(scan.card, when)

    def _misread(self, scan: Misread) -> None:
        if not self.state.in_round:
            self.notice("misread_between_hands", "The shoe misread something between hands.")
        elif not self.state.misread:
            self._end_play("misread")
            self.emit(events.CardMisread(evidence={"text": scan.text}))

    def _same_card_again(self, scan: Scanned, when: _When) -> None:
        state, last = self.state, self._last
        surely_quick = when.latest - last.when.earliest <= DOUBLE_SCAN_SECONDS
        surely_slow = when.earliest - last.when.latest > DOUBLE_SCAN_SECONDS
        same_hand = last.round == (state.round if state.in_round else None)
        self._last = last._replace(when=when)
        if surely_slow and not same_hand and not scan.resent:
            self._take(scan.card, when)
        elif surely_quick or not state.in_round or (same_hand and state.settings.decks == 1):
            self.emit(events.DoubleScan(evidence={"card": scan.card}))
            if surely_slow and not scan.resent:
                self._clear_misread()
        else:
            self._query(scan.card)

    def _may_have_come_back(self, card: str) -> bool:
        state = self.state
        return state.settings.scanner == "free_standing" and state.in_round and card in state.in_sight

    def _query(self, card: str) -> None:
        self._end_play("card")
        self._held_back = []
        self.emit(events.TwinQueried(evidence={"card": card}))

    def _clear_misread(self) -> None:
        """Asked to rescan, the croupier showed a card that is already counted: the misread was a stray."""
        if self.state.misread:
            self.emit(events.MisreadCleared())

    def _take(self, card: str, when: _When, by_hand: _ByHand | None = None) -> None:
        """Burns, deals or discards a card that is known to be a new one."""
        state = self.state
        self._last = _LastScan(card, when, state.round if state.in_round else None)
        burning = state.burns_due and (state.in_round or state.settings.shuffle == "cut_card")
        if not (state.in_round or (burning and not state.shuffle_due)):
            self.emit(events.CardDiscarded(evidence={"card": card}))
        elif not self.state.shoe_holds(card):
            self._refuse(card)
        elif burning:
            self.emit(events.CardBurnt(evidence={"card": card}, **by_hand or _ByHand()))
            self._watch_the_shoe()
        else:
            self._deal(card, by_hand or _ByHand())

    def _refuse(self, card: str) -> None:
        self._end_play("card")
        self.emit(events.CardRefused(evidence={"card": card}))
        self.fault(faults.TOO_MANY_COPIES, needs_supervisor=True)
        self._call_for_shuffle("too_many_copies")

    def _deal(self, card: str, by_hand: _ByHand) -> None:
        state = self.state
        out_of_turn = state.phase in ("betting", "deciding")
        self._end_play("card")
        self.emit(events.CardDealt(card=card, out_of_turn=out_of_turn, **by_hand))
        self.start_timer(CLOSED_BETS_SECONDS)
        self._watch_the_shoe()
        if state.hand_is_complete:
            self.emit(Result(result=state.rules.outcome(state.so_far)))
            self.settle()
        else:
            self.hand_goes_on()

    def hand_goes_on(self) -> None:
        """After a card that does not end the hand. Here a game may offer its players a choice."""

    def _end_play(self, cause: str) -> None:
        """Nobody bets or raises on a card that lies face up."""
        if self.state.phase == "betting":
            self.close_bets(cause)
        elif self.state.phase == "deciding":
            self.close_decisions(cause)

    def _watch_the_shoe(self) -> None:
        settings = self.state.settings
        if self.state.run_in_order >= UNSHUFFLED_RUN:
            self.notice("unshuffled", "Cards are coming out in a new deck's order: it may not be shuffled.")
        if sum(self.state.drawn.values()) * 100 >= 52 * settings.decks * settings.cut_card_percent:
            self._call_for_shuffle("depth")

    def _call_for_shuffle(self, cause: str, by: Maybe[str] = UNSET) -> None:
        if self.state.settings.shuffle == "cut_card" and not self.state.shuffle_due:
            self.emit(events.ShuffleDue(cause=cause, by=by))

    def overdue(self) -> None:
        self.fault(faults.NO_CARD)

    def waiting_for(self) -> DeviceFault | None:
        return super().waiting_for() or (SHUFFLE_DUE if self.state.shuffle_due else None)

    # What staff can say

    def enter_card(self, by: Actor, card: str, reason: str) -> None:
        state = self.state
        if state.phase not in ("no_more_bets", "dealing", "drawing") or state.queried:
            raise Refusal("wrong_phase", "The hand is not waiting for a card now, so none was entered.")
        if not self.state.shoe_holds(card):
            raise Refusal("too_many_copies", "Every copy of that card has come out. Look at it again.")
        self._take(card, _When(), _ByHand(manual=True, by=by.name, reason=reason))

    def answer_query(self, by: Actor, answer: str) -> None:
        card = self.state.queried
        if card is None:
            raise Refusal("wrong_phase", "No scan is waiting to be called a repeat or a twin.")
        held_back, self._held_back = self._held_back, []
        self.emit(events.TwinAnswered(answer=answer, by=by.name))
        if answer == "twin":
            self._take(card, self._last.when)
        else:
            self._clear_misread()
        for scan, when in held_back:
            self._scanned(scan, when)

    def call_unread(self, by: Actor, reason: str | None) -> None:
        self._need_hand_going_on()
        if self.state.misread:
            raise Refusal("already_held", "The hand is already held: scan that card, or call the supervisor.")
        self._end_play("misread")
        self.emit(events.CardMisread(by=by.name, reason=reason))

    def call_exposed(self, by: Actor, reason: str | None) -> None:
        self._need_hand_going_on()
        if self.state.exposed:
            raise Refusal("already_exposed", "Scan the exposed card first; it will be burnt.")
        self.emit(events.CardExposed(by=by.name, reason=reason))

    def call_cut_card(self, by: Actor) -> None:
        self._need_cut_card_game()
        if self.state.shuffle_due:
            raise Refusal("already_due", "A shuffle is already due.")
        self._call_for_shuffle("cut_card", by=by.name)

    def confirm_shuffle(self, by: Actor) -> None:
        self._need_cut_card_game()
        if self.state.in_round:
            raise Refusal("wrong_phase", "Shuffle between hands. To ask for one, call the cut card.")
        self.emit(events.Shuffled(by=by.name))
        self._last = _LastScan()

    def _need_hand_going_on(self) -> None:
        if not self.state.in_round:
            raise Refusal(
                "wrong_phase", "No hand is being dealt. If the last was wrong, call the supervisor."
            )
        if self.state.queried:
            raise Refusal("wrong_phase", "First say whether the last scan was a repeat or a twin.")

    def _need_cut_card_game(self) -> None:
        if self.state.settings.shuffle != "cut_card":
            raise Refusal("wrong_game", "This table shuffles before every hand and asks for no confirmation.")

    def view(self) -> ShoeView:
        state = self.state
        return {
            "cards": state.result["cards"] if state.result else state.cards,
            "hold": "repeat_or_twin" if state.queried else "misread" if state.misread else None,
            "burns_due": state.burns_due,
            "cards_drawn": sum(state.drawn.values()),
            "shuffle_due": state.shuffle_due,
            "unshuffled": state.run_in_order >= UNSHUFFLED_RUN,
            "exposed": state.exposed and state.in_round,
            "draw": state.draw,
        }
