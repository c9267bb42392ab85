"""Finds blocks of results that a feed has sent twice, and keeps the second copy from the tests."""

from dataclasses import dataclass, field

BLOCK = 9  # a fair wheel repeats this many within the memory once in 13 billion spins
MEMORY = 10_000  # results
MAX_REPEATS = 20  # the latest are kept

Result = tuple[int, int]  # the pocket's index round the wheel, and the number of its spin or round


@dataclass
class Repeat:
    first: int  # the spin or round
    last: int
    length: int
    lag: int  # how many results earlier the first copy came


@dataclass
class Feed:
    history: str = ""  # a letter a result, so that `rfind` can do the search
    held: list[Result] = field(default_factory=list)  # the newest, which may yet prove to begin a repeat
    repeats: list[Repeat] = field(default_factory=list)
    repeating: bool = False

    def take(self, index: int, place: int) -> Result | None:
        """Takes a result, and returns an older one once that is known to be no copy."""
        self.history = history = self.history[-MEMORY:] + chr(ord("A") + index)
        if self.repeating and history[-1] == history[-1 - self.repeats[-1].lag]:
            self.repeats[-1].length += 1
            self.repeats[-1].last = place
            return None
        self.repeating = False
        self.held.append((index, place))
        if len(self.held) < BLOCK:
            return None
        block = history[-BLOCK:]
        earlier = history.rfind(block, 0, -1)
        if earlier < 0 or len(set(block)) == 1:  # a run of one number may well be the wheel's doing
            return self.held.pop(0)
        repeat = Repeat(self.held[0][1], place, BLOCK, len(history) - BLOCK - earlier)
        self.repeats = [*self.repeats, repeat][-MAX_REPEATS:]
        self.held, self.repeating = [], True
        return None
