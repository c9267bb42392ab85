"""What each reader is shown of an event, worked out from its declaration."""

from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints

import msgspec

from controller.core.actors import AUDITOR, PLAYER, STAFF, SUPERVISOR, Actor
from controller.core.events import STAFF_DECISION, Event, PlayerEvent, Visibility

Shown = dict[str, Any]  # JSON for one reader


class DeclaredField(NamedTuple):
    attribute: str
    name: str  # as it is stored and sent
    seen: Visibility
    always: bool  # every event of this type has it


@cache
def declared_fields(kind: type[Event]) -> tuple[DeclaredField, ...]:
    hints = get_type_hints(kind, include_extras=True)
    return tuple(
        DeclaredField(
            field.name,
            field.encode_name,
            next(
                (mark for mark in get_args(hints[field.name]) if isinstance(mark, Visibility)),
                Visibility.BY_STAFF,
            ),
            always=field.default is not msgspec.UNSET,
        )
        for field in msgspec.structs.fields(kind)
    )


class _Reader:
    def __init__(self, *allowed: Visibility) -> None:
        self._fields_of = cache(
            lambda kind: [
                (each.name, each.attribute) for each in declared_fields(kind) if each.seen in allowed
            ]
        )

    def fields(self, event: Event) -> Shown:
        return {
            name: value
            for name, attribute in self._fields_of(type(event))
            if (value := getattr(event, attribute)) is not msgspec.UNSET
        }

    def show(self, event: Event) -> Shown:
        return {"seq": event.seq, "type": event.tag(), **self.fields(event)}


_EVERYONE = _Reader(Visibility.BY_EVERYONE)
_ITS_PLAYER = _Reader(Visibility.BY_EVERYONE, Visibility.BY_ITS_PLAYER)
_SHARES = _Reader(Visibility.PER_PLAYER)


@cache
def _staff(role: str, detail: bool) -> _Reader:
    more = [
        *([Visibility.BY_SUPERVISORS] if role == SUPERVISOR else []),
        *([Visibility.PER_PLAYER] if detail else []),
    ]
    return _Reader(Visibility.BY_EVERYONE, Visibility.BY_ITS_PLAYER, Visibility.BY_STAFF, *more)


def for_staff(event: Event, role: str, detail: bool) -> Shown:
    return _staff(role, detail).show(event)


def _without_typed_text(event: Event, shown: Shown) -> Shown:
    name = event.typed_field()
    return shown | {name: STAFF_DECISION} if name and name in shown else shown


def for_floor(event: Event, detail: bool) -> Shown:
    """For the floor's stream, from which other programs pass events on to players."""
    return _without_typed_text(event, for_staff(event, AUDITOR, detail))


def for_public(event: Event) -> Shown | None:
    """For a viewer, a witness, and each player who has no part in it."""
    return _without_typed_text(event, _EVERYONE.show(event)) if event.public else None


def for_players(event: Event, only: str | None = None) -> dict[str, Shown]:
    """For each player who has a part in the event. With `only`, the others may be left out."""
    if isinstance(event, PlayerEvent):
        return {event.player: _without_typed_text(event, _ITS_PLAYER.show(event))}
    parts: defaultdict[str, Shown] = defaultdict(_without_typed_text(event, _EVERYONE.show(event)).copy)
    for name, shares in _SHARES.fields(event).items():
        if isinstance(shares, dict):
            for player, amount in shares.items():
                if only is None or only == player:
                    parts[player][name] = {player: amount}
        else:
            for share in shares:
                if only is None or only == share["player"]:
                    parts[share["player"]].setdefault(name, []).append(share)
    return dict(parts)


def event_for(actor: Actor, event: Event) -> Shown | None:
    if actor.role in STAFF:
        return for_staff(event, actor.role, detail=False)
    own = for_players(event, actor.name).get(actor.name) if actor.role == PLAYER else None
    return own or for_public(event)
