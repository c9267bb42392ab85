"""The last rounds as one kind of reader is sent them. Each frame is made once, and filed by its reader."""

from bisect import bisect_right
from collections import deque
from operator import itemgetter
from typing import NamedTuple

import msgspec

from controller.adapters.http import limits
from controller.core.actors import AUDITOR, PLAYER, STAFF, SUPERVISOR, VIEWER, Actor
from controller.core.audience import Shown, for_players, for_public, for_staff
from controller.core.events import RoundOpened
from controller.journal.records import Record

FRAMES_A_WRITE = 512

FrameList = list[tuple[int, bytes]]  # frames in order, each with its record's number
_SEQ = itemgetter(0)


class Audience(NamedTuple):
    """Readers who are sent the same, but for each player's own part."""

    role: str
    detail: bool

    @classmethod
    def of(cls, actor: Actor, detail: bool) -> "Audience":
        if actor.role not in STAFF:
            return cls(PLAYER if actor.role == PLAYER else VIEWER, False)
        return cls(SUPERVISOR if actor.role == SUPERVISOR else AUDITOR, detail)


class Frames:
    """Holds the records after `start`, up to `end`."""

    def __init__(self, audience: Audience, journal_id: str, start: int, only: str | None = None) -> None:
        """`only` names the one player who will read these frames."""
        self.start = self.end = start
        self._audience, self._only = audience, only
        self._ending = b',"journal_id":%s}\n\n' % msgspec.json.encode(journal_id)
        self._common: FrameList = []
        self._own: dict[str, FrameList] = {}  # by player. Such a frame takes the place of the common one
        self._bytes = 0
        self._openings: deque[int] = deque(maxlen=limits.ROUNDS_KEPT)

    def add(self, record: Record) -> list[str] | None:
        """Returns the players who are sent it, or None if everybody is."""
        event, (role, detail) = record.event, self._audience
        self.end = event.seq
        if isinstance(event, RoundOpened):
            self._openings.append(event.seq)
        if role in STAFF:
            self._file(self._common, for_staff(event, role, detail) | {"hash": record.hash})
            return None
        parts = for_players(event, self._only) if role == PLAYER else {}
        for player, part in parts.items():
            self._file(self._own.get(player) or self._own.setdefault(player, []), part)
        if shown := for_public(event):
            self._file(self._common, shown)
            return None
        return list(parts)

    def _file(self, lane: FrameList, shown: Shown) -> None:
        frame = b"id: %d\ndata: %s%s" % (self.end, msgspec.json.encode(shown)[:-1], self._ending)
        lane.append((self.end, frame))
        self._bytes += len(frame)

    def after(self, seq: int, player: str) -> tuple[FrameList, int]:
        """The next frames for this reader, and the record that they bring it to."""
        common, own = _after(self._common, seq), _after(self._own.get(player), seq)
        if len(common) < FRAMES_A_WRITE > len(own):
            until = self.end
        else:
            until = min(lane[-1][0] for lane in (common, own) if len(lane) == FRAMES_A_WRITE)
        if not (common and own):
            return common or own, until
        merged = sorted((dict(common) | dict(own)).items())
        return merged if until == self.end else merged[: bisect_right(merged, until, key=_SEQ)], until

    def trim(self) -> None:
        """Forgets what is too old, or too much."""
        if len(self._openings) == limits.ROUNDS_KEPT and self._openings[0] - 1 > self.start:
            self._forget_until(self._openings[0] - 1)
        while self._bytes > limits.MAX_FRAME_BYTES:
            self._forget_until((self.start + self.end + 1) // 2)

    def _forget_until(self, seq: int) -> None:
        self.start = seq
        for lane in (self._common, *self._own.values()):
            old = bisect_right(lane, seq, key=_SEQ)
            self._bytes -= sum(len(frame) for _, frame in lane[:old])
            del lane[:old]
        self._own = {player: lane for player, lane in self._own.items() if lane}


def _after(lane: FrameList | None, seq: int) -> FrameList:
    if not lane or lane[-1][0] <= seq:
        return []
    first = bisect_right(lane, seq, key=_SEQ)
    return lane[first : first + FRAMES_A_WRITE]
