"""The facts of a spin."""

import logging
from collections.abc import Iterator

from msgspec import UNSET

from controller.core.events import Count, Event, Maybe, Public, Result, RoundEvent, SupervisorOnly
from drivers.readings import Evidence


class BallLaunched(RoundEvent, tag="ball_launched", frozen=True):
    """A ball is in the track."""


class BallDropped(Event, tag="ball_dropped", frozen=True):
    """The ball has left the track. From now on only a supervisor can call it off."""

    in_recall = True


class BallRested(Event, tag="ball_rested", frozen=True):
    """The sensors have a number, which is recorded only once the second source has spoken."""

    in_recall = True


class NoSpinCalled(RoundEvent, tag="no_spin", frozen=True, kw_only=True):
    """This ball does not count, and is spun again. Any person's call has the reason `croupier`."""

    log_text, log_level = "no spin", logging.WARNING
    reason: Public[str]
    rotations: Public[int | None]
    suspects: Maybe[list[str]] = UNSET
    evidence: SupervisorOnly[Maybe[Evidence]] = UNSET
    by: Maybe[str] = UNSET
    role: Public[Maybe[str]] = UNSET  # of whoever called it
    note: Maybe[str | None] = UNSET

    def counts(self) -> Iterator[Count]:
        yield Count("no_spins", self.reason)
        if self.reason in ("unreadable", "ball_lost"):
            yield Count("unread_spins")


class NoSpinExplained(Event, tag="no_spin_explained", frozen=True, kw_only=True):
    """The reason for a no spin that was called without one. `spin` counts the round's balls from 1."""

    in_recall = True
    spin: int
    by: str
    reason: str


class GoodFlight(Event, frozen=True, kw_only=True):
    in_recall = True
    rotations: int | None
    rotations_source: str  # "counted", or who vouches for them: "wheel" or "supervisor"
    evidence: SupervisorOnly[Evidence]


class PocketRead(GoodFlight, tag="pocket_read", frozen=True, kw_only=True):
    """The sensors' number. It is recorded after the second source's word, or in a dispute or a void."""

    pocket: str
    early: Maybe[bool] = UNSET  # on fewer readings, because the second source agrees


class PocketUnread(GoodFlight, tag="pocket_unread", frozen=True, kw_only=True):
    """The ball flew well and the sensors name no pocket, so a supervisor must."""

    log_text, log_level = "the pocket was not read, and needs a supervisor", logging.WARNING
    reason: str
    suspects: list[str]
    likely: Maybe[str] = UNSET  # the sensors' best guess

    def counts(self) -> Iterator[Count]:
        yield Count("unread_spins")

    def needs_clip(self) -> bool:
        return True


class PocketNamed(Event, frozen=True, kw_only=True):
    """The second source's one word for this ball."""

    in_recall = True
    pocket: str
    by: str
    reason: Maybe[str] = UNSET


class DollyPlaced(PocketNamed, tag="dolly_placed", frozen=True):
    """The croupier names a pocket."""


class Witnessed(PocketNamed, tag="witnessed", frozen=True):
    """The witness names a pocket."""


class DollyDisputed(Event, tag="dolly_disputed", frozen=True, kw_only=True):
    """The sources disagree, one is silent, or a no spin was called late. A supervisor must decide."""

    in_recall = True
    log_text, log_level = "the dolly needs a supervisor ({cause})", logging.WARNING
    cause: str
    pocket: Maybe[str] = UNSET
    by: Maybe[str] = UNSET
    reason: Maybe[str | None] = UNSET

    def needs_clip(self) -> bool:
        return True


class SpinResult(Result, tag="result", frozen=True, kw_only=True):
    """The round has its winning number. It is `manual` if that is not the sensors' number."""

    rotations: Public[int | None]
    rotations_source: str
    evidence: SupervisorOnly[Maybe[Evidence]] = UNSET
    manual: Maybe[bool] = UNSET
    by: Maybe[str] = UNSET
    reason: Public[Maybe[str | None]] = UNSET

    def counts(self) -> Iterator[Count]:
        if self.manual:
            yield Count("manual_entries")
