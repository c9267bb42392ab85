"""A shoe's health: the share of its recent hands that had no misread, rescan or dispute."""

from collections import Counter, deque

from controller.core.events import Event, NoticeGiven, RoundSettled, RoundVoid
from controller.games.cards import events
from drivers.health import FAILING_BELOW, Advice, DeviceHealth, SensorHealth

HANDS_KEPT = 60
_FEWEST_HANDS = 40  # a share of fewer would make much of one flaw

_REMEDIES = {
    "misread": "Clean the reader, replace worn cards, and check `card_map`.",
    "rescanned": "Check the reader's aim and its delay between scans.",
    "disputed": "Read those rounds' causes in the pit's log, and check the reader and its cable.",
}


class ShoeHealth:
    def __init__(self) -> None:
        self._hands: deque[str | None] = deque(maxlen=HANDS_KEPT)  # each one's first flaw
        self._flaw: str | None = None
        self._dealt = False

    def take(self, event: Event) -> None:
        match event:
            case events.CardDealt():
                self._dealt = True
            case events.CardMisread() | NoticeGiven(code="shoe_card_unread"):
                self._flaw = self._flaw or "misread"
            case events.DoubleScan() | events.TwinAnswered(answer="repeat"):
                self._flaw = self._flaw or "rescanned"
            case events.HandHeld():
                self._flaw = self._flaw or "disputed"
            case RoundSettled() | RoundVoid() if self._dealt or self._flaw:
                self._hands.append(self._flaw)
                self._flaw, self._dealt = None, False

    def report(self) -> DeviceHealth:
        flaws = Counter(filter(None, self._hands))
        health = round(1 - flaws.total() / max(len(self._hands), _FEWEST_HANDS), 2)
        flaw, advice = None, []
        if health < FAILING_BELOW:
            flaw, hands = flaws.most_common(1)[0]
            problem = f"had {hands} of its last {len(self._hands)} hands {flaw} (health {health:.2f})"
            advice = [Advice(part="shoe", problem=problem, remedy=_REMEDIES[flaw])]
        shoe = SensorHealth(sensor="shoe", health=health, flaw=flaw, drift=None)
        return DeviceHealth(sensors=[shoe], drag=None, advice=advice)
