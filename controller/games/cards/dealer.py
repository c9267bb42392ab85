"""The part of a card table that knows its kind of shoe."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Protocol

from controller.core.actors import Actor
from controller.core.events import Event
from controller.games.cards import faults
from controller.games.cards.state import CardState
from drivers.readings import DeviceFault, Reading


class DealtTable(Protocol):
    """What a dealer may ask of its `CardTable`."""

    now: float
    stalled_since: float | None

    def emit(self, event: Event) -> None: ...
    def end_play(self, cause: str) -> None: ...
    def hand_goes_on(self) -> None: ...
    def finish_hand(self) -> None: ...
    def hold(self, cause: str) -> None: ...
    def dispute(self, cause: str, by: Actor, reason: str | None) -> None: ...
    def refuse_card(self, card: str) -> None: ...
    def watch_the_shoe(self) -> None: ...
    def call_for_shuffle(self, cause: str) -> None: ...
    def notice(self, code: str, message: str) -> None: ...
    def fault(self, cause: DeviceFault) -> None: ...
    def void(self, reason: str) -> None: ...


class Dealer(ABC):
    """Turns a shoe's readings into the cards of a hand. The table confirms, holds and pays that hand."""

    DOUBTS: ClassVar[dict[str, str]] = faults.DOUBTS
    CLEAR_CARDS: ClassVar[DeviceFault] = faults.CLEAR_CARDS

    def __init__(self, table: DealtTable, state: CardState[Any]) -> None:
        self.table, self.state = table, state

    @abstractmethod
    def read(self, reading: Reading, at: float) -> None: ...

    def waiting_for(self) -> DeviceFault | None:
        """What the shoe itself needs before another round can open."""
        return None

    def view(self) -> Any:
        """What this kind of shoe adds to the table's view."""
        return None

    def round_opened(self) -> None:
        return

    def hand_held(self) -> None:
        return

    def shuffled(self) -> None:
        return

    # Staff's calls about a single card

    @abstractmethod
    def call_unread(self, by: Actor, reason: str | None) -> None: ...

    @abstractmethod
    def call_exposed(self, by: Actor, reason: str | None) -> None: ...

    @abstractmethod
    def enter_card(self, by: Actor, card: str, reason: str) -> None: ...

    def answer_query(self, by: Actor, answer: str) -> None:
        """Only for a dealer that asks whether a scan was a repeat or a twin."""
        raise NotImplementedError
