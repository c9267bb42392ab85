import re

from drivers.interface import Decoder, Dropped, Flight, Heard, Landed, Launched, Lost, WheelSettings

FRAME = re.compile(rb"\$([A-Z0-9 ]{1,40})\*([0-9A-F]{2})$")  # the text, and the sum of its bytes
REST = re.compile(r"REST (\d+) (\d+) (CW|CCW) (CW|CCW)")  # pocket, rotations, ball, rotor
TURNS = {"CW": "clockwise", "CCW": "anticlockwise"}


class WheelDecoder(Decoder):
    def __init__(self, pockets):
        super().__init__()
        self.pockets, self.buffer, self.spinning = pockets, b"", False

    def feed(self, data, now):
        *lines, rest = (self.buffer + data).split(b"\n")
        self.buffer = rest[-64:]
        frames = filter(None, map(FRAME.search, lines))
        texts = [frame[1].decode() for frame in frames if sum(frame[1]) % 256 == int(frame[2], 16)]
        return [reading for text in texts for reading in self.read(text)]

    def read(self, text):
        was_spinning, self.spinning = self.spinning, text in ("BALL", "DROP")
        yield Heard(ball_in_flight=self.spinning)
        if self.spinning and not was_spinning:
            yield Launched()
        if text == "DROP":
            yield Dropped()
        if was_spinning and not self.spinning:
            yield from Settings.reread({"driver": "example", "text": text}, self.pockets)


class Settings(WheelSettings):
    def decoder(self, pockets):
        return WheelDecoder(pockets)

    @classmethod
    def reread(cls, evidence, pockets):
        rest = REST.fullmatch(evidence["text"])
        if not rest or rest[1] not in pockets:
            return [Lost("unreadable", evidence)]
        return [Flight(int(rest[2]), TURNS[rest[3]], TURNS[rest[4]], evidence), Landed(rest[1], evidence)]
