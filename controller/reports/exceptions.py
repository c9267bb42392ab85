"""The exceptions to normal play that a regulator asks for, each with who, when and why."""

import json
from typing import Annotated, TypedDict

from msgspec import Meta

from controller.core import events
from controller.core.acts import author_of
from controller.core.events import Event, Outcome
from controller.core.game import Game


class ReportException(TypedDict):
    kind: str
    day: str
    at: str
    local_time: str
    seq: int
    round: int
    by: Annotated[str | None, Meta(description="Null if the controller did it, or a bare signal.")]
    reason: str | None
    detail: str
    amount: Annotated[int | None, Meta(description="What a void or a correction gave to players.")]


def describe(game: Game, event: Event) -> tuple[str, str] | None:
    """An event's kind of exception, and a few words on it. None for normal play."""

    def result(outcome: Outcome | None) -> str:
        return game.describe(outcome) if outcome else "void"

    match event:
        case events.RoundVoid():
            return "void", "every stake went back"
        case events.RoundCorrected():
            return "correction", f"from {result(event.previous)} to {result(event.result)}"
        case events.FaultRaised():
            return "fault", event.message
        case events.Resumed():
            return "resume", "play went on"
        case events.JournalRestored():
            return "restore", "the journal came from a backup, and lacks what happened since it was made"
        case events.TakenOver():
            return "takeover", f"{event.machine} took the table over from {event.previous}"
        case events.PlayedOn():
            return "without_replica", "the table played on without its replica"
        case events.ReplicaRejoined():
            return "replica_rejoined", "the replica had caught up"
        case events.Started():
            return "start", f"tableside {event.version}, digest {event.digest}"
        case events.Configured():
            changes = (
                f"{each['key']} from {json.dumps(each['before'])} to {json.dumps(each['after'])}"
                for each in event.changes or ()
            )
            return "rules", ", ".join(changes) or "new rules are in force"
        case events.UsersChanged():
            users = (("removed", event.removed), ("added", event.added))
            named = (f"{verb} {user['name']} ({user['role']})" for verb, some in users for user in some)
            return "users", ", ".join(named)
        case events.Result() if counted(event, "manual_entries"):
            return "manual_result", f"{result(event.result)} was entered by hand"
        case _ if counted(event, "manual_entries"):
            cards = getattr(event, "cards", None) or [getattr(event, "card", "a burn")]
            return "manual_result", f"{' '.join(cards)} was entered by hand"
    return None


def counted(event: Event, counter: str) -> int:
    """A game's events need no listing here, because each says what it counts as."""
    return sum(count.amount for count in event.counts() if count.counter == counter)


def who_and_why(event: Event) -> tuple[str | None, str | None]:
    reasons = (getattr(event, name, None) for name in ("reason", "code", "cause"))
    return author_of(event), next(filter(None, reasons), None)
