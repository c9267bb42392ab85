"""The `[roulette]` section."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from controller.core.settings import GameSettings
from controller.games.roulette.wheels import POCKETS, WheelKind
from drivers.settings import DeviceSettings, WheelSettings

TEMPLATE = """\
inside_min = 100
inside_max = 10_000

[roulette]
# wheel = "single_zero"      # or "double_zero"
# zero_rule = "lose"         # or "la_partage", "en_prison"
# min_rotations = 3
# dolly = "auto"             # "croupier" or "witness": a reading is the result only once they confirm it
unread = "supervisor"        # who enters a pocket that the sensors missed; "no_spin" spins it again
"""


class RouletteSettings(GameSettings):
    NEED_A_RESTART = ("wheel",)  # the decoder was built for its pockets

    wheel: WheelKind = "single_zero"
    zero_rule: Literal["lose", "la_partage", "en_prison"] = "lose"
    min_rotations: int = Field(default=3, ge=3, le=20)
    dolly: Literal["auto", "croupier", "witness"] = "auto"
    unread: Literal["no_spin", "supervisor"] = "no_spin"

    @property
    def pockets(self) -> Sequence[str]:
        return POCKETS[self.wheel]

    def check_device(self, device: DeviceSettings) -> None:
        vouched = device.vouches_for if isinstance(device, WheelSettings) else None
        if vouched is not None and self.min_rotations > vouched:
            raise ValueError(
                f"roulette.min_rotations: this wheel counts no rotations and vouches for only {vouched}: "
                f"set it to {vouched}, or fit a sensor head"
            )
