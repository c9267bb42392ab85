"""The facts of a shoe. A card that was not dealt is evidence, which only supervisors see."""

import logging
from collections.abc import Iterator
from typing import TypedDict

from msgspec import UNSET

from controller.core.events import Count, Event, Maybe, Public, RoundEvent, SupervisorOnly


class UnseenCard(TypedDict):
    card: str


class ScannedText(TypedDict):
    text: str


class CardDealt(RoundEvent, tag="card", frozen=True, kw_only=True):
    """A card joined the hand. It is `manual` if a supervisor entered it."""

    log_text = "card {card}"
    card: Public[str]
    out_of_turn: bool
    manual: Maybe[bool] = UNSET
    by: Maybe[str] = UNSET
    reason: Public[Maybe[str]] = UNSET

    def counts(self) -> Iterator[Count]:
        yield Count("cards", "dealt")
        if self.manual:
            yield Count("manual_entries")


class UndealtCardEvent(Event, frozen=True, kw_only=True):
    in_recall = True
    evidence: SupervisorOnly[UnseenCard]


class CardBurnt(UndealtCardEvent, tag="card_burnt", frozen=True, kw_only=True):
    """A card was burnt."""

    manual: Maybe[bool] = UNSET
    by: Maybe[str] = UNSET
    reason: Maybe[str] = UNSET

    def counts(self) -> Iterator[Count]:
        yield Count("cards", "burnt")
        if self.manual:
            yield Count("manual_entries")


class CardDiscarded(UndealtCardEvent, tag="card_discarded", frozen=True):
    """A card was scanned between hands, and counts for nothing."""

    in_recall = False

    def counts(self) -> Iterator[Count]:
        yield Count("cards", "discarded")


class CardRefused(UndealtCardEvent, tag="card_refused", frozen=True):
    """A card came out more often than the shoe holds it."""

    def counts(self) -> Iterator[Count]:
        yield Count("cards", "refused")


class DoubleScan(UndealtCardEvent, tag="double_scan", frozen=True):
    """The last card was scanned again, and that was ignored."""

    def counts(self) -> Iterator[Count]:
        yield Count("double_scans")


class TwinQueried(UndealtCardEvent, tag="twin_queried", frozen=True):
    """The hand holds until the croupier says whether a scan was the same card or its twin."""


class TwinAnswered(Event, tag="twin_answered", frozen=True, kw_only=True):
    """The croupier said `repeat` or `twin`."""

    in_recall = True
    answer: str
    by: str

    def counts(self) -> Iterator[Count]:
        if self.answer != "twin":
            yield Count("double_scans")


class CardMisread(RoundEvent, tag="misread", frozen=True, kw_only=True):
    """The hand holds for a card that the scanner misread, or that the croupier says it missed."""

    log_text, log_level = "misread: rescan the card", logging.WARNING
    evidence: SupervisorOnly[Maybe[ScannedText]] = UNSET
    by: Maybe[str] = UNSET
    reason: Maybe[str | None] = UNSET

    def counts(self) -> Iterator[Count]:
        yield Count("misreads")


class MisreadCleared(Event, tag="misread_cleared", frozen=True):
    """The rescan showed a card that was already counted, so the misread was no new card."""

    in_recall = True


class CardExposed(Event, tag="card_exposed", frozen=True, kw_only=True):
    """A card was seen before its turn, so the next scan burns it."""

    in_recall = True
    by: str
    reason: str | None


class HandRead(RoundEvent, tag="hand_read", frozen=True):
    """The hand is complete as it was read, and waits for the croupier to compare it with the table."""


class HandConfirmed(RoundEvent, tag="hand_confirmed", frozen=True, kw_only=True):
    """The croupier says that the cards which were read are the cards on the table."""

    cards: Public[list[str]]
    by: str


class HandHeld(RoundEvent, tag="hand_held", frozen=True, kw_only=True):
    """The hand is in doubt, and waits for a supervisor to enter its cards or void it."""

    log_text, log_level = "the hand waits for a supervisor ({cause})", logging.WARNING
    cause: Public[str]
    by: Maybe[str] = UNSET
    reason: Maybe[str | None] = UNSET
    cards: Maybe[list[str]] = UNSET  # as the croupier gave them

    def needs_clip(self) -> bool:
        return True


class HandEntered(RoundEvent, tag="hand_entered", frozen=True, kw_only=True):
    """A supervisor entered the cards of a held hand, in place of those that were read."""

    log_text, log_level = "a supervisor entered the hand", logging.WARNING
    cards: Public[list[str]]
    by: str
    reason: Public[str]

    def counts(self) -> Iterator[Count]:
        yield Count("manual_entries")


class CardsCleared(Event, tag="cards_cleared", frozen=True, kw_only=True):
    """The croupier cleared a void hand's cards away, so the next round may open."""

    by: str


class ShuffleDue(Event, tag="shuffle_due", frozen=True, kw_only=True):
    """No hand opens after this one until the shoe is shuffled."""

    cause: str
    by: Maybe[str] = UNSET


class Shuffled(Event, tag="shuffled", frozen=True, kw_only=True):
    """The croupier shuffled the whole shoe."""

    public = True
    log_text = "shoe shuffled"
    by: str

    def counts(self) -> Iterator[Count]:
        yield Count("shuffles")
