"""Which events a pit keeps a log of: every act of staff, and everything that went wrong."""

import logging
from typing import Literal

from controller.core import events
from controller.core.events import Event

ActKind = Literal["fault", "incident", "void", "correction", "table", "duty", "call", "request"]


def author_of(event: Event) -> str | None:
    return getattr(event, "by", None) or None


def kind_of(event: Event) -> ActKind | None:
    """A game's events need no listing here: they are known by who made them, and by how they are logged."""
    match event:
        case events.BuyInRequested() | events.PlayerLeft():
            return "request"
        case events.BetsAccepted() | events.PlayerEvent() | events.BetBlocked():
            return None
        case events.FaultRaised() | events.NoticeGiven() | events.Resumed():
            return "fault"
        case events.TakenOver() | events.PlayedOn() | events.ReplicaRejoined():
            return "fault"
        case events.RoundVoid():
            return "void"
        case events.RoundCorrected():
            return "correction"
        case events.StartStopEvent() | events.Configured() | events.JournalRestored():
            return "table"
        case events.Started() | events.UsersChanged():
            return "table"
        case events.CroupierChanged() | events.CroupierLeft():
            return "duty"
    needed_a_reason = author_of(event) and (getattr(event, "reason", None) or getattr(event, "manual", None))
    if needed_a_reason or event.log_level >= logging.WARNING:
        return "incident"
    return "call" if author_of(event) else None
