"""The demo's card croupiers, who deal by the cards on the table and not by those that the scanner read."""

import time
from abc import abstractmethod

import httpx

from controller.core.commands.base import Reply
from controller.games.cards.scanner import DOUBLE_SCAN_SECONDS
from controller.games.red_dog.rules import is_complete
from simulators.demo.croupier import SUPERVISOR_SECONDS, Croupier, Trouble
from simulators.demo.narrator import Narrator
from simulators.live import LiveTable
from simulators.shoes.deck import Shoe
from simulators.virtual import Json

LOST_SCAN_SECONDS = 5
CLEARING_SECONDS = 3


class CardCroupier(Croupier):
    def __init__(
        self, table: LiveTable, narrator: Narrator, pace: float, seed: int, **troubles: Trouble
    ) -> None:
        mishap = Trouble("Misread the next card", "The hand will hold. Watch the croupier's screen.")
        miss = Trouble(
            "Make the scanner miss a card",
            "The scanner says nothing, so only the croupier can tell. A supervisor then enters the hand.",
        )
        super().__init__(table, narrator, pace, mishap=mishap, miss=miss, **troubles)
        self._shoe = Shoe(table.view["rules"]["decks"], seed)
        self._round = 0
        self._hand: list[str] = []  # as it lies on the table
        self._missed = False  # a card of that hand
        self._last_card: str | None = None
        self._scanned_at = 0.0
        self._seen_at_scan: object = None  # the table as it was before the last scan

    @abstractmethod
    def _is_complete(self, hand: list[str]) -> bool: ...

    def _pause(self, view: Reply) -> float:
        """Seconds between one card and the next step."""
        return 3 if view["hold"] else 1

    def _play(self, view: Reply, waited: float) -> None:
        if view["round"] != self._round:
            self._round, self._hand, self._missed, self.in_sight = view["round"], [], False, ""
        dealing = view["phase"] in ("no_more_bets", "dealing", "drawing", "confirming")
        burning = view["phase"] == "betting" and view["burns_due"]
        if view["clear_due"]:
            if view["phase"] != "fault" and waited >= CLEARING_SECONDS and not self.visitor_in_charge:
                self._call(view, "clear")
        elif waited < self._pause(view) or self._scan_is_on_its_way(view):
            return
        elif view["hold"] == "repeat_or_twin" and not view["disputed"]:
            self._call(view, "repeat-or-twin", answer="twin")
        elif burning or (dealing and not self._is_complete(self._hand)):
            self._draw(view)
        elif view["disputed"]:
            if waited >= SUPERVISOR_SECONDS:
                self._rule_on_the_hand(view)
        elif dealing and (view["phase"] == "confirming" or self._missed) and not self.visitor_in_charge:
            self._call(view, "confirm", cards=self._hand)

    def for_the_camera(self) -> list[str]:
        return self._hand if self._round == self._moment[0] else []

    def _scan_is_on_its_way(self, view: Reply) -> bool:
        unchanged = self._seen_at_scan == _progress(view)
        return unchanged and time.monotonic() < self._scanned_at + LOST_SCAN_SECONDS

    def _draw(self, view: Reply) -> None:
        self._seen_at_scan = _progress(view)
        if not view["hold"] and self.troubles["mishap"].take():
            self._table.shoe.misread()
        elif view["burns_due"]:
            self._scan(self._shoe.draw())
        else:
            self._deal(self._shoe.draw())
        self._since = self._scanned_at = time.monotonic()

    def _deal(self, card: str) -> None:
        self._hand.append(card)
        self.in_sight = f"Dealt {' '.join(self._hand)}"
        if not self._missed and self.troubles["miss"].take():
            self._missed, self._seen_at_scan = True, None
            self._narrator.aside(f"{card} is dealt, and the scanner misses it")
            self._table.shoe.scan_wrongly("missed", card)
        else:
            self._scan(card)

    def _scan(self, card: str) -> None:
        if card == self._last_card:  # any sooner, and a twin would pass for a double scan
            time.sleep(2 * DOUBLE_SCAN_SECONDS)
        self._table.shoe.scan(card)
        self._last_card = card

    def _rule_on_the_hand(self, view: Reply) -> None:
        self._narrator.aside(f"The cards on the table are {' '.join(self._hand)}")
        try:
            self._call(view, "hand", "supervisor", cards=self._hand, reason="seen on the table")
        except httpx.HTTPStatusError:  # bets were taken while a card lay face up
            self._call(view, "void", "supervisor", reason="the hand cannot stand")

    def see(self, event: Json) -> None:
        if event["type"] == "card" and event.get("manual") and event["round"] == self._round:
            self._hand.append(event["card"])  # a visitor entered it from the pit


def _progress(view: Reply) -> object:
    return view["round"], view["draw"], view["hold"], view["extra_cards"]


class RedDogCroupier(CardCroupier):
    def _is_complete(self, hand: list[str]) -> bool:
        return is_complete(hand)

    def see(self, event: Json) -> None:
        super().see(event)
        if event["type"] == "round_opened":
            self._shoe.shuffle()
