"""The Angel Eye baccarat shoe, which runs the game itself and reports each card with its place."""

from typing import ClassVar

from pydantic import Field

from drivers.decoder import Decoder
from drivers.settings import SerialSettings, ShoeSettings
from drivers.shoes.angeleye.decoder import AngelEyeDecoder

BAUD = 4800


class AngelEyeSettings(SerialSettings, ShoeSettings):
    runs_baccarat: ClassVar[bool] = True

    baud: int = Field(default=BAUD, ge=300, le=4_000_000)

    def decoder(self) -> Decoder:
        return AngelEyeDecoder()
