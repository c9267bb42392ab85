"""Listens to an Angel Eye shoe. It sends each message three times, and nothing is sent to it."""

from drivers.decoder import HandDecoder
from drivers.readings import (
    BrokenOff,
    Burnt,
    CutCard,
    DeviceFault,
    Disturbed,
    Exposed,
    Reading,
    Withdrawn,
)
from drivers.shoes.angeleye import messages
from drivers.shoes.angeleye.frames import Frame, Framer
from drivers.shoes.angeleye.hand import OPENING, Hand
from drivers.shoes.angeleye.messages import Unknown, card_in, halves, place_in

NOISE_SECONDS = 0.5  # how long bytes that make no frame may wait for a good copy to explain them

_ABOUT_THE_HAND = "DIRG"


class AngelEyeDecoder(HandDecoder):
    def __init__(self) -> None:
        super().__init__()
        self._framer = Framer()
        self._hand = Hand()
        self._last: Frame | None = None
        self._unexplained_since: float | None = None

    @property
    def mid_hand(self) -> bool:
        return self._hand.is_open

    @property
    def mid_scan(self) -> bool:
        return self._unexplained_since is not None

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings: list[Reading] = []
        for frame in self._framer.feed(data):
            self.frames["ok" if frame else "corrupt"] += 1
            if frame:
                self._unexplained_since = None  # its sequence number tells whether anything was lost
                readings += self._take(frame)
        if self._framer.is_idle:
            self._unexplained_since = None
        elif data and self._unexplained_since is None:
            self._unexplained_since = now
        return readings

    def tick(self, now: float) -> list[Reading]:
        if self._unexplained_since is None or now - self._unexplained_since < NOISE_SECONDS:
            return []
        self._unexplained_since = None
        return [Disturbed(), messages.LINE_NOISE]

    def _take(self, frame: Frame) -> list[Reading]:
        last, self._last = self._last, frame
        if frame == last:
            return []
        readings: list[Reading] = []
        if last and frame.kind != "S" and not frame.follows(last):
            self.frames["lost"] += max(1, (frame.sequence - last.sequence - 1) % 9)
            readings += self._hand.doubt("messages_lost") if self.mid_hand else [Disturbed()]
            readings.append(messages.MESSAGES_LOST)
        try:
            return readings + self._read(frame)
        except Unknown:
            self.frames["unknown"] += 1
            if frame.kind in _ABOUT_THE_HAND:
                readings += self._hand.doubt("unknown_message") if self.mid_hand else [Disturbed()]
            if frame.kind == "G":
                self._hand.forget()
            return [*readings, messages.unknown_message(str(frame))]

    def _read(self, frame: Frame) -> list[Reading]:
        if frame.kind in "SPDRGe":  # a shoe that plays on is out of its error, whether we heard that or not
            self.error = None
        match frame.kind, *frame.data:
            case ("S",):
                return self._break_off(messages.RESTARTED) if self.mid_hand else [messages.STARTED]
            case ("P",):
                return self._hand.cut_short() if self._hand.spoilt else []
            case ("D", int(where), int(card)):
                return self._drawn(where, card_in(card))
            case ("R", int(where), int(card)) if place_in(where) == OPENING[0]:
                return self._hand.draw(OPENING[0], card_in(card), carried=True)
            case ("I", int(where), int(card)) if value := card_in(card):
                return self._hand.reveal(place_in(where), value)
            case ("G", int(result)) if halves(result)[0] == messages.ABANDONED:
                return self._break_off(messages.HAND_ABANDONED)
            case ("G", int(result)):
                return self._hand.finish(messages.verdict_in(result))
            case ("E", int(error)):
                return self._raised(messages.error_in(error))
            case ("e", _):
                return []
            case ("d", _, _):
                return [Disturbed()] if self.error else [Disturbed(), messages.DRAWN_OUTSIDE_PLAY]
            case ("i", _, int(card)):
                return [Withdrawn(card_in(card))]
            case ("C", *_):
                return [CutCard()]
            case ("L", *_):
                return [messages.KEY_TURNED]
            case ("M", *_):
                return [messages.setting_changed(frame.data)]
        raise Unknown

    def _drawn(self, where: int, card: str | None) -> list[Reading]:
        purpose = halves(where)[0]
        if purpose == messages.SETS_THE_BURN or purpose in messages.BURNT:
            return [*self._hand.cut_short(), Burnt(card, first=purpose == messages.SETS_THE_BURN)]
        return self._hand.draw(place_in(where), card, carried=False)

    def _raised(self, number: int) -> list[Reading]:
        notice = messages.error_notice(number)
        self.error = self.error or notice  # the first is the cause of any that follow it
        exposes = number == messages.OVERDRAW or not (self.mid_hand or number == messages.BUTTON)
        return [Disturbed(), Exposed(), notice] if exposes else [Disturbed(), notice]

    def _break_off(self, cause: DeviceFault) -> list[Reading]:
        self._hand.forget()
        return [BrokenOff(cause)]
