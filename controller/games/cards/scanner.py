"""Deals from a shoe that scans single cards: burns, misreads, double scans, twins and exposed cards."""

import math
from typing import Any, NamedTuple, TypedDict

from controller.core.actors import Actor
from controller.core.refusal import Refusal
from controller.core.round.machine import Phase
from controller.games.cards import events
from controller.games.cards.dealer import Dealer
from drivers.readings import Misread, Reading, Scanned

DOUBLE_SCAN_SECONDS = 0.5
MAX_SCANS_WHILE_HELD = 8


class _When(NamedTuple):
    """When a scan was made. After a stall only a range is known."""

    earliest: float = -math.inf
    latest: float = -math.inf


class _LastScan(NamedTuple):
    card: str | None = None
    when: _When = _When()
    round: int | None = None  # None if no hand was being dealt


class _ByHand(TypedDict, total=False):
    """How a card is marked that a supervisor entered."""

    manual: bool
    by: str
    reason: str


class ScannerDealer(Dealer):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._last = _LastScan()
        self._held_back: list[tuple[Scanned | Misread, _When]] = []  # until the croupier says repeat or twin

    @property
    def _round_being_dealt(self) -> int | None:
        return self.state.round if self.state.takes_cards else None

    def read(self, reading: Reading, at: float) -> None:
        if isinstance(reading, Scanned | Misread):
            stalled_since = self.table.stalled_since
            self._scanned(reading, _When(at if stalled_since is None else min(at, stalled_since), at))

    def _scanned(self, scan: Scanned | Misread, when: _When) -> None:
        state = self.state
        if state.queried and len(self._held_back) < MAX_SCANS_WHILE_HELD:
            self._held_back.append((scan, when))
        elif state.queried:
            self.table.hold("too_many_scans")
            self._scanned(scan, when)
        elif isinstance(scan, Misread):
            self._misread(scan)
        elif scan.card == self._last.card:
            self._same_card_again(scan, when)
        elif state.settings.scanner == "free_standing" and state.takes_cards and scan.card in state.in_sight:
            self._last = _LastScan(scan.card, when, state.round)
            self._query(scan.card)
        else:
            self._take(scan.card, when)

    def _misread(self, scan: Misread) -> None:
        table = self.table
        if not self.state.takes_cards:
            message = "The shoe misread something between hands. Keep other things away from the scanner."
            table.notice("misread_between_hands", message)
        elif not self.state.misread:
            table.end_play("misread")
            table.emit(events.CardMisread(evidence={"text": scan.text}))

    def _same_card_again(self, scan: Scanned, when: _When) -> None:
        state, last = self.state, self._last
        surely_quick = when.latest - last.when.earliest <= DOUBLE_SCAN_SECONDS
        surely_slow = when.earliest - last.when.latest > DOUBLE_SCAN_SECONDS
        same_hand = last.round == self._round_being_dealt
        self._last = last._replace(when=when)
        if surely_slow and not same_hand and not scan.resent:
            self._take(scan.card, when)
        elif surely_quick or not state.takes_cards or (same_hand and state.settings.decks == 1):
            self.table.emit(events.DoubleScan(evidence={"card": scan.card}))
            if surely_slow and not scan.resent:
                self._clear_misread()
        else:
            self._query(scan.card)

    def _query(self, card: str) -> None:
        self.table.end_play("card")
        self.table.emit(events.TwinQueried(evidence={"card": card}))

    def _clear_misread(self) -> None:
        """Asked to rescan, the croupier showed a card that is already counted: the misread was a stray."""
        if self.state.misread:
            self.table.emit(events.MisreadCleared())

    def _take(self, card: str, when: _When, by_hand: _ByHand | None = None) -> None:
        """Burns, deals or discards a card that is known to be a new one."""
        table, state = self.table, self.state
        self._last = _LastScan(card, when, self._round_being_dealt)
        ready_to_burn = not (state.in_round or state.shuffle_due) and state.settings.shuffle == "cut_card"
        if not (state.takes_cards or (ready_to_burn and state.burns_due)):
            table.emit(events.CardDiscarded(evidence={"card": card}))
        elif not state.shoe_holds(card):
            table.refuse_card(card)
        elif state.burns_due:
            table.emit(events.CardBurnt(evidence={"card": card}, **by_hand or _ByHand()))
            table.watch_the_shoe()
        else:
            self._deal(card, by_hand or _ByHand())

    def _deal(self, card: str, by_hand: _ByHand) -> None:
        table = self.table
        out_of_turn = self.state.phase in (Phase.BETTING, Phase.DECIDING)
        table.end_play("card")
        table.emit(events.CardDealt(card=card, out_of_turn=out_of_turn, **by_hand))
        table.watch_the_shoe()
        if self.state.hand_is_complete:
            table.finish_hand()
        else:
            table.hand_goes_on()

    def round_opened(self) -> None:
        self._held_back = []

    def hand_held(self) -> None:
        self._read_held_back()  # so that they are on record, as discarded cards

    def shuffled(self) -> None:
        self._last = _LastScan()

    def _read_held_back(self) -> None:
        held_back, self._held_back = self._held_back, []
        for scan, when in held_back:
            self._scanned(scan, when)

    def enter_card(self, by: Actor, card: str, reason: str) -> None:
        state = self.state
        if not state.shoe_holds(card):
            raise Refusal("too_many_copies", "Every copy of that card has come out. Look at it again.")
        self._take(card, _When(), _ByHand(manual=True, by=by.name, reason=reason))

    def answer_query(self, by: Actor, answer: str) -> None:
        card = self.state.queried
        assert card is not None  # the procedure's guard
        self.table.emit(events.TwinAnswered(answer=answer, by=by.name))
        if answer == "twin":
            self._take(card, self._last.when)
        else:
            self._clear_misread()
        self._read_held_back()

    def call_unread(self, by: Actor, reason: str | None) -> None:
        if self.state.misread or self.state.doubt:
            raise Refusal("already_held", "The hand is already held: scan that card, or call the supervisor.")
        self.table.end_play("misread")
        self.table.emit(events.CardMisread(by=by.name, reason=reason))

    def call_exposed(self, by: Actor, reason: str | None) -> None:
        if self.state.exposed:
            raise Refusal("already_exposed", "Scan the exposed card first; it will be burnt.")
        self.table.emit(events.CardExposed(by=by.name, reason=reason))
