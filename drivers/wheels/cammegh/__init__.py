"""Cammegh wheels, by their own serial protocol."""

from collections.abc import Sequence

from drivers.decoder import Decoder
from drivers.readings import Evidence, Reading
from drivers.settings import WheelSettings
from drivers.wheels.cammegh.decoder import CammeghDecoder
from drivers.wheels.cammegh.spin import frames_in, reader_of
from drivers.wheels.cammegh.tracker import Tracker


class CammeghSettings(WheelSettings):
    vouches_for = 3

    launch: bool = False
    """Runs an automatic wheel. With `false`, not one byte is sent to the wheel."""

    @property
    def launches_ball(self) -> bool:
        return self.launch

    def decoder(self, pockets: Sequence[str]) -> Decoder:
        return CammeghDecoder(pockets, self.launch)

    @classmethod
    def reread(cls, evidence: Evidence, pockets: Sequence[str]) -> list[Reading]:
        tracker = Tracker(pockets, just_attached=False, reader=reader_of(evidence))
        return [reading for frame in frames_in(evidence) for reading in tracker.read(frame)]
