"""Counts failed sign-ins by address. It is asked only about unknown tokens, so it locks out no known one."""

import logging
import math
from collections import OrderedDict

from controller.api import limits
from controller.table.events import Refusal

log = logging.getLogger(__name__)


def unauthorized() -> Refusal:
    return Refusal("unauthorized", "Send a known token as `Authorization: Bearer TOKEN`.", 401)


class FailedSignIns:
    def __init__(self) -> None:
        self._counts: OrderedDict[str, tuple[float, int]] = OrderedDict()  # until when, and how many

    def refusal(self, address: str, now: float) -> Refusal:
        """Counts one more failure, and gives its answer."""
        until, count = self._counts.pop(address, (now, 0))
        if now >= until:
            until, count = now + limits.FAILURE_SECONDS, 0
        self._counts[address] = until, count + 1
        if len(self._counts) > limits.MAX_FAILING_ADDRESSES:
            self._counts.popitem(last=False)
        if count < limits.MAX_FAILURES:
            return unauthorized()
        if count == limits.MAX_FAILURES:
            log.warning("%s keeps sending unknown tokens.", address)
        message = "Too many unknown tokens have come from this address. A known token still works."
        return limits.try_later("too_many_failures", message, 429, math.ceil(until - now))
