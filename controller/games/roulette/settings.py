"""The `[roulette]` section."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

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
# dolly = "croupier"         # who must name the same pocket as the sensors: or "witness"; "auto" for nobody
# unread = "supervisor"      # who enters a pocket that the sensors missed; "no_spin" spins it again
"""


class RouletteSettings(GameSettings):
    NEED_A_RESTART = ("wheel",)  # the decoder was built for its pockets
    FORMER_DEFAULTS: ClassVar[dict[str, object]] = {"dolly": "auto", "unread": "no_spin"}

    wheel: WheelKind = "single_zero"
    """The kind of wheel. A change needs a restart."""
    zero_rule: Literal["lose", "la_partage", "en_prison"] = "lose"
    """What a zero does to even-money bets."""
    min_rotations: int = Field(default=3, ge=3, le=20)
    """A ball that makes fewer laps is a no spin. A Cammegh wheel counts none, and allows only 3."""
    dolly: Literal["auto", "croupier", "witness"] = "croupier"
    """Who must confirm the sensors' pocket. `auto` means nobody, and is the default with `wheel.launch`."""
    unread: Literal["no_spin", "supervisor"] = "supervisor"
    """What follows a good flight whose pocket was not read: a supervisor enters it, or it is a no spin."""

    @property
    def pockets(self) -> Sequence[str]:
        return POCKETS[self.wheel]

    def for_device(self, device: DeviceSettings) -> Self:
        """A wheel that launches its own ball has no croupier to place the dolly."""
        if (
            isinstance(device, WheelSettings)
            and device.launches_ball
            and "dolly" not in self.model_fields_set
        ):
            return self.model_copy(update={"dolly": "auto"})
        return self

    def check_device(self, device: DeviceSettings) -> None:
        vouched = device.vouches_for if isinstance(device, WheelSettings) else None
        if vouched is not None and self.min_rotations > vouched:
            raise ValueError(
                f"roulette.min_rotations: this wheel counts no rotations and vouches for only {vouched}: "
                f"set it to {vouched}, or fit a sensor head"
            )
