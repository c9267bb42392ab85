"""Which events a pit keeps a log of: every act of staff, and everything that went wrong."""

import logging
from functools import cache
from typing import Literal

from controller.core import events
from controller.core.events import Event

ActKind = Literal["fault", "incident", "void", "correction", "table", "duty", "call", "request"]

# The first that fits counts. What a player does at the table is a "bet", which the log leaves out.
_KINDS: list[tuple[ActKind | Literal["bet"], tuple[type[Event], ...]]] = [
    ("request", (events.BuyInRequested, events.PlayerLeft)),
    ("bet", (events.BetsAccepted, events.PlayerEvent, events.BetBlocked)),
    ("fault", (events.FaultRaised, events.NoticeGiven, events.Resumed)),
    ("fault", (events.TakenOver, events.PlayedOn, events.ReplicaRejoined)),
    ("void", (events.RoundVoid,)),
    ("correction", (events.RoundCorrected,)),
    ("table", (events.StartStopEvent, events.Configured, events.JournalRestored)),
    ("table", (events.Started, events.UsersChanged)),
    ("duty", (events.CroupierChanged, events.CroupierLeft)),
]


def author_of(event: Event) -> str | None:
    return getattr(event, "by", None) or None


def kind_of(event: Event) -> ActKind | None:
    """A game's events need no listing here: they are known by who made them, and by how they are logged."""
    if kind := _kind_of_type(type(event)):
        return None if kind == "bet" else kind
    author = author_of(event)
    needed_a_reason = author and (getattr(event, "reason", None) or getattr(event, "manual", None))
    if needed_a_reason or event.log_level >= logging.WARNING:
        return "incident"
    return "call" if author else None


@cache
def _kind_of_type(event_type: type[Event]) -> ActKind | Literal["bet"] | None:
    return next((kind for kind, types in _KINDS if issubclass(event_type, types)), None)
