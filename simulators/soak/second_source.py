"""The croupier's thumb, or a studio's camera, naming the pocket. Neither knows what the sensors read."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from simulators.soak.model.truth import require, second_source
from simulators.soak.rig import Rig
from simulators.wheels.wheel import Spin

# How often each is wrong, late and silent.
FAILINGS = {
    "croupier": {"wrong": 0.01, "late": 0.03, "silent": 0.005},
    "witness": {"wrong": 0.05, "late": 0.07, "silent": 0.07},
}
LATE_SECONDS = {"croupier": (10, 70), "witness": (8, 30)}


class _Word(NamedTuple):
    at: float
    source: str
    round: int
    pocket: str | None  # None for a ball that never came to rest


class SecondSource:
    def __init__(self, rig: Rig, random: Random, pockets: Sequence[str], slips: Callable[[float], bool]):
        self._rig = rig
        self._random = random
        self._pockets = pockets
        self._slips = slips
        self._due: list[_Word] = []

    def watch(self, spin: Spin) -> None:
        """A ball has been thrown. Whoever watches names its first pocket, and does not judge its flight."""
        rig, random, playing = self._rig, self._random, self._rig.referee.books.playing
        source = second_source(playing.rules) if playing else "auto"
        if source == "auto":
            return
        self._due = [word for word in self._due if word.source == "witness"]  # a camera may lag by a ball
        habit = next((name for name, chance in FAILINGS[source].items() if self._slips(chance)), "right")
        rig.tally.counts[f"{source}: {habit}"] += 1
        pocket = spin.pocket
        if pocket and habit == "wrong":  # most often a neighbour, as a misaligned head would be
            place = self._pockets.index(pocket) + random.choice([-1, 1, random.randrange(1, 37)])
            pocket = self._pockets[place % len(self._pockets)]
        if habit != "silent":
            delay = random.uniform(*LATE_SECONDS[source] if habit == "late" else (0, 3))
            self._due.append(
                _Word((spin.rests_at or spin.over_at) + delay, source, rig.view["round"], pocket)
            )

    def act(self, now: float) -> None:
        rig, view = self._rig, self._rig.view
        require(view["disputed"] or not view["reading"], "the sensors' number was shown, and could be copied")
        for word in [word for word in self._due if word.at <= now]:
            self._due.remove(word)
            if word.source == "croupier" and word.pocket:
                rig.ask("dolly", "croupier", round=word.round, pocket=word.pocket)
            elif word.source == "croupier" and view["dropped"]:
                rig.ask("no-spin", "croupier", round=word.round, reason="the ball left the wheel")
            elif word.pocket:
                rig.ask("witness", "witness", round=word.round, pocket=word.pocket)
                if self._slips(0.1):  # the croupier must not count where the table waits for a witness
                    rig.ask("dolly", "croupier", round=word.round, pocket=word.pocket)
