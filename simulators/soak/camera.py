"""A studio's camera as the table's witness. It is right, wrong, late or silent."""

from collections.abc import Callable, Sequence
from random import Random

from simulators.soak.model.truth import require
from simulators.soak.rig import Rig

FAILINGS = ("wrong", "late", "silent")


class Camera:
    def __init__(self, rig: Rig, random: Random, pockets: Sequence[str], slips: Callable[[float], bool]):
        self._rig = rig
        self._random = random
        self._pockets = pockets
        self._slips = slips
        self._due: list[tuple[float, int, str]] = []  # when it will speak, of which round, and what

    @property
    def _wanted(self) -> bool:
        playing = self._rig.referee.books.playing
        return playing is not None and playing.rules["roulette"]["dolly"] == "witness"

    def watch(self, pocket: str, rests_at: float) -> None:
        """A ball has been thrown, which will first come to rest then and there."""
        if not self._wanted:
            return
        rig, random = self._rig, self._random
        habit = random.choice(FAILINGS) if self._slips(0.2) else "right"
        rig.tally.counts[f"witness: {habit}"] += 1
        if habit == "wrong":  # most often a neighbour, as a misreading sensor would be
            place = self._pockets.index(pocket) + random.choice([-1, 1, random.randrange(1, 37)])
            pocket = self._pockets[place % len(self._pockets)]
        if habit != "silent":
            delay = random.uniform(8, 30) if habit == "late" else random.uniform(0, 2)
            self._due.append((rests_at + delay, rig.view["round"], pocket))

    def act(self, now: float) -> None:
        view = self._rig.view
        hidden = not (self._wanted and view["reading"]) or view["disputed"]
        require(hidden, "the sensors' number was shown while a witness could copy it")
        for at, number, pocket in self._due:
            if at <= now:
                self._rig.ask("witness", "witness", round=number, pocket=pocket)
        self._due = [word for word in self._due if word[0] > now]
