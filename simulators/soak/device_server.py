"""A serial device server. It keeps what arrives while nobody is connected, and sends it on connecting."""

from random import Random

KEPT_BYTES = 4096  # the newest
BURSTS = 3
BURST_SECONDS = 0.25  # apart, so that the last is within a second of the opening
BANNERS = (b"", b"\r\nser2net port tcp,4001 device serialdev, /dev/ttyS1, 9600n81 (Linux)\r\n\r\n", b"OK\r\n")
TELNET = (b"", b"\xff\xfb\x03\xff\xfb\x01\xff\xfe\x01\xff\xfd\x00")  # an opening offer of options


class DeviceServer:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._greeting = random.choice(TELNET) + random.choice(BANNERS)
        self.kept = b""

    def keep(self, data: bytes) -> None:
        self.kept = (self.kept + data)[-KEPT_BYTES:]

    def flush(self) -> bytes:
        kept, self.kept = self.kept, b""
        return kept

    def connect(self) -> list[bytes]:
        """What a new connection is sent, in bursts that are cut anywhere."""
        old = self._greeting + self.flush()
        cuts = sorted(self._random.randint(0, len(old)) for _ in range(BURSTS - 1))
        return [old[start:end] for start, end in zip([0, *cuts], [*cuts, len(old)], strict=True)]
