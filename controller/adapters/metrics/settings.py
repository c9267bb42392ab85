"""The `[metrics]` section."""

from controller.runtime.settings import Address, Listen
from drivers.settings import Section


class MetricsSection(Section):
    listen: Listen = Address("127.0.0.1", 9750)
    """The address of `/metrics` and `/healthz`, which take no token."""
