"""Judges the hands in a recording, where there is no table and no round."""

from dataclasses import dataclass

from controller.games.baccarat.angel_eye.opinion import DOUBTS, doubt_about
from controller.games.baccarat.hand import BaccaratOutcome, hand_outcome
from controller.games.baccarat.rules import describe
from drivers.readings import Doubt, Drawn, Reading, Shown, Verdict


@dataclass(frozen=True)
class AgreedHand:
    result: BaccaratOutcome

    def in_words(self) -> str:
        return f"Hand: {describe(dict(self.result))}. The shoe agrees."


@dataclass(frozen=True)
class DoubtfulHand:
    cause: str

    def in_words(self) -> str:
        return f"Doubt ({self.cause}): {DOUBTS[self.cause]}"


class HandJudge:
    def __init__(self) -> None:
        self._shown: list[Shown] = []

    def read(self, reading: Reading) -> AgreedHand | DoubtfulHand | None:
        match reading:
            case Drawn(first=True):
                self._shown = []
            case Shown():
                self._shown.append(reading)
            case Doubt(cause):
                return DoubtfulHand(cause)
            case Verdict():
                cards = [shown.card for shown in self._shown]
                doubt = doubt_about([shown.side for shown in self._shown], cards, reading)
                return DoubtfulHand(doubt) if doubt else AgreedHand(hand_outcome(cards))
        return None
