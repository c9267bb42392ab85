"""What each reader is shown of an event, worked out from its declaration."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints

import msgspec

from controller.core.actors import PLAYER, STAFF, SUPERVISOR, Actor
from controller.core.events import Event, PlayerEvent, Seen

Shown = dict[str, Any]  # JSON for one reader

_PLAYER = (Seen.BY_EVERYONE, Seen.BY_ITS_PLAYER)
_STAFF = (*_PLAYER, Seen.BY_STAFF)


class Declared(NamedTuple):
    attribute: str
    name: str  # as it is stored and sent
    seen: Seen
    always: bool  # every event of this type has it


@cache
def declared_fields(kind: type[Event]) -> tuple[Declared, ...]:
    hints = get_type_hints(kind, include_extras=True)
    return tuple(
        Declared(
            field.name,
            field.encode_name,
            next((mark for mark in get_args(hints[field.name]) if isinstance(mark, Seen)), Seen.BY_STAFF),
            always=field.default is not msgspec.UNSET,
        )
        for field in msgspec.structs.fields(kind)
    )


def _fields(event: Event, allowed: Collection[Seen]) -> Shown:
    return {
        field.name: value
        for field in declared_fields(type(event))
        if field.seen in allowed and (value := getattr(event, field.attribute)) is not msgspec.UNSET
    }


def _show(event: Event, allowed: Collection[Seen]) -> Shown:
    return {"seq": event.seq, "type": event.tag(), **_fields(event, allowed)}


def for_staff(event: Event, role: str, detail: bool) -> Shown:
    restricted = [Seen.BY_SUPERVISORS] if role == SUPERVISOR else []
    return _show(event, [*_STAFF, *restricted, *([Seen.IN_SHARES] if detail else [])])


def for_public(event: Event) -> Shown | None:
    """For a witness, and for each player who has no part in it."""
    return _show(event, [Seen.BY_EVERYONE]) if event.public else None


def for_players(event: Event) -> dict[str, Shown]:
    """For each player who has a part in it. It is split once, however many of them are listening."""
    if isinstance(event, PlayerEvent):
        return {event.player: _show(event, _PLAYER)}
    parts: defaultdict[str, Shown] = defaultdict(_show(event, [Seen.BY_EVERYONE]).copy)
    for name, shares in _fields(event, [Seen.IN_SHARES]).items():
        if isinstance(shares, dict):
            for player, amount in shares.items():
                parts[player][name] = {player: amount}
        else:
            for share in shares:
                parts[share["player"]].setdefault(name, []).append(share)
    return dict(parts)


def shown_to(actor: Actor, event: Event) -> Shown | None:
    if actor.role in STAFF:
        return for_staff(event, actor.role, detail=False)
    own = for_players(event).get(actor.name) if actor.role == PLAYER else None
    return own or for_public(event)
