"""What each game adds to the table's state."""

from typing import Any

from controller.games.red_dog import RANKS, rank
from controller.games.rules import Outcome
from controller.games.settings import HouseRules
from controller.table.events import Event
from controller.table.state import TableState

UNREAD = ("unreadable", "ball_lost")


class RouletteState(TableState):
    LASTING = (*TableState.LASTING, "unread_run")

    def __init__(self, house: HouseRules, phase: str = "closed") -> None:
        super().__init__(house, phase)
        self.no_spins = 0
        self.no_spin: dict[str, Any] | None = None  # the latest, until the ball is spun again
        self.reading: dict[str, Any] | None = None  # what waits for the dolly; its pocket is None if unread
        self.disputed = False
        self.witnessed: str | None = None  # the pocket that the witness saw this ball in
        self.unread_run: list[list[str]] = []  # the suspect sensors of each unread spin since one was read

    def _on_round_opened(self, event: Event) -> None:
        super()._on_round_opened(event)
        self.no_spins, self.no_spin = 0, None
        self._forget_ball()

    @property
    def unread(self) -> bool:
        return self.reading is not None and self.reading["pocket"] is None

    def _forget_ball(self) -> None:
        self.reading, self.disputed, self.witnessed = None, False, None

    def _on_ball_launched(self, event: Event) -> None:
        self.no_spin = None

    def _on_no_spin(self, event: Event) -> None:
        self.no_spins += 1
        self.no_spin = {"reason": event["reason"], "rotations": event["rotations"]}
        self._forget_ball()
        if event["reason"] in UNREAD:
            self._count_unread(event)

    def _on_pocket_unread(self, event: Event) -> None:
        self.reading = {"pocket": None, **{key: event[key] for key in ("rotations", "rotations_source")}}
        self.disputed = True
        self._count_unread(event)

    def _count_unread(self, event: Event) -> None:
        self.unread_run = [*self.unread_run[-2:], event.get("suspects", [])]

    def _on_witnessed(self, event: Event) -> None:
        self.witnessed = event["pocket"]

    def _on_result(self, event: Event) -> None:
        super()._on_result(event)
        if "evidence" in event:
            self.unread_run = []

    def _on_fault(self, event: Event) -> None:
        super()._on_fault(event)
        if event["code"] == "unread_spins":
            self.unread_run = []

    def _on_pocket_read(self, event: Event) -> None:
        self.reading = {key: event[key] for key in ("pocket", "rotations", "rotations_source")}
        self.unread_run = []

    def _on_dolly_disputed(self, event: Event) -> None:
        self.disputed = True


class RedDogState(TableState):
    LASTING = (
        *TableState.LASTING,
        *(
            "cards",
            "drawn",
            "shuffle_due",
            "shuffle_burns",
            "hand_burns",
            "exposed",
            "last_drawn",
            "run_in_order",
        ),
    )

    def __init__(self, house: HouseRules, phase: str = "closed") -> None:
        super().__init__(house, phase)
        self.cards: list[str] = []
        self.drawn: dict[str, int] = {}  # copies dealt or burnt since the shuffle
        self.shuffle_due = house.red_dog.shuffle == "cut_card"
        self.shuffle_burns = 0
        self.hand_burns = 0
        self.exposed = False
        self.misread = False
        self.queried: str | None = None  # the card that may be a repeat or a twin
        self.last_drawn: str | None = None
        self.run_in_order = 0  # cards running that followed the one before as in a new deck

    @property
    def so_far(self) -> Outcome:
        return {"cards": self.cards}

    @property
    def burns_due(self) -> int:
        return self.shuffle_burns + (self.hand_burns + self.exposed if self.in_round else 0)

    def _on_configured(self, event: Event) -> None:
        before = self.house.red_dog
        super()._on_configured(event)
        after = self.house.red_dog
        if (before.decks, before.shuffle) != (after.decks, after.shuffle):
            self.shuffle_due = after.shuffle == "cut_card"

    def _on_round_opened(self, event: Event) -> None:
        super()._on_round_opened(event)
        if self.house.red_dog.shuffle == "every_hand":
            self._fresh_shoe()
        self.cards, self.exposed, self.misread, self.queried = [], False, False, None
        self.hand_burns = self.house.red_dog.burn_each_hand

    def _on_round_void(self, event: Event) -> None:
        super()._on_round_void(event)
        self.misread, self.queried = False, None

    def _on_shuffle_due(self, event: Event) -> None:
        self.shuffle_due = True

    def _on_shuffled(self, event: Event) -> None:
        self._fresh_shoe()
        self.run_in_order = 0

    def _on_card(self, event: Event) -> None:
        self.cards = [*self.cards, event["card"]]
        self._draw(event["card"])

    def _on_card_burnt(self, event: Event) -> None:
        if self.exposed and self.in_round:
            self.exposed = False
        elif self.shuffle_burns:
            self.shuffle_burns -= 1
        else:
            self.hand_burns -= 1
        self._draw(event["evidence"]["card"])

    def _on_card_exposed(self, event: Event) -> None:
        self.exposed = True

    def _on_misread(self, event: Event) -> None:
        self.misread = True

    def _on_twin_queried(self, event: Event) -> None:
        self.queried = event["evidence"]["card"]

    def _on_twin_answered(self, event: Event) -> None:
        self.queried = None

    def _fresh_shoe(self) -> None:
        self.drawn, self.last_drawn, self.shuffle_due = {}, None, False
        self.shuffle_burns = self.house.red_dog.burn_after_shuffle

    def _draw(self, card: str) -> None:
        self.drawn[card] = self.drawn.get(card, 0) + 1
        self.misread = False
        if last := self.last_drawn:
            step = (rank(card) - rank(last)) % len(RANKS)
            in_order = card[1] == last[1] and step in (1, len(RANKS) - 1)
            self.run_in_order = self.run_in_order + 1 if in_order else 0
        self.last_drawn = card


def new_state(rules: dict[str, Any], phase: str = "closed") -> TableState:
    """The state of an empty table under these rules, as the journal writes them."""
    house = HouseRules.model_validate(rules)
    return (RouletteState if house.game == "roulette" else RedDogState)(house, phase)
