"""The `[recorder]` section."""

from pydantic import Field

from drivers.settings import Section


class RecorderSection(Section):
    max_mb: int = Field(default=256, ge=0, le=1_000_000)
    """The disk space for the device's recorded traffic. 0 turns the recorder off."""
