"""What the soak asks of any game's croupier and hardware."""

from abc import ABC, abstractmethod
from random import Random
from typing import Any

from simulators.soak.rig import Rig
from simulators.virtual import Json


class Croupier(ABC):
    def __init__(self, rig: Rig, random: Random) -> None:
        self.rig = rig
        self.random = random
        self.careful = False  # makes no mistakes
        self.noisy_line = False  # a shoe's messages are spoilt now and then, however careful the croupier
        rig.to_device = self.receive

    def slips(self, chance: float) -> bool:
        return not self.careful and self.random.random() < chance

    @abstractmethod
    def pause(self) -> float:
        """The seconds until the next thing worth simulating."""

    @abstractmethod
    def pass_time(self, seconds: float) -> None:
        """Runs the hardware. The clock has already moved."""

    @abstractmethod
    def act(self) -> None:
        """Does what the screen asks for, mostly."""

    @abstractmethod
    def play_unheard(self) -> None:
        """In place of `act`, while nobody listens to the device: a test spin, or a test card."""

    @abstractmethod
    def make_noise(self) -> bool:
        """In place of `act`. False if there can be none just now."""

    @abstractmethod
    def receive(self, data: bytes) -> None:
        """Takes what the controller sends to the device."""

    @abstractmethod
    def see(self, event: Json) -> None: ...

    @abstractmethod
    def any_result(self) -> dict[str, Any]:
        """What a supervisor might find on the video."""
