"""What each reader may see of a record."""

from typing import Any

from controller.journal.records import Record
from controller.table.events import PLAYER, SUPERVISOR, Actor, Event

_NEVER = frozenset({"request", "token_sha256", "salt"})
_SUPERVISORS_ONLY = frozenset({"evidence"})  # sensor timings and cards that were not dealt
# These grow with the number of players, so they are sent only to those who ask.
_DETAIL = frozenset({"bets", "payouts", "reversed", "imprisoned", "freed", "forfeited", "prison"})

# A player is sent only the types and fields named here, so a new one is private until it is added.
_PUBLIC_TYPES = frozenset(
    (
        "table_opened table_closed close_requested close_cancelled fault resumed round_opened bets_closed "
        "ball_launched no_spin card misread shuffled decisions_opened decisions_closed result round_settled "
        "round_void round_corrected"
    ).split()
)
_PUBLIC_FIELDS = frozenset(
    "seq type round at closes_at cause reason rotations card result previous code message".split()
)


def for_staff(record: Record, role: str, detail: bool) -> Event:
    hidden = _NEVER | (set() if role == SUPERVISOR else _SUPERVISORS_ONLY) | (set() if detail else _DETAIL)
    return {**{key: value for key, value in record.event.items() if key not in hidden}, "hash": record.hash}


def for_player(record: Record, player: str) -> Event | None:
    """None for a record that is none of this player's business."""
    event = record.event
    if event.get("player") == player:
        return {key: value for key, value in event.items() if key not in _NEVER | {"by"}}
    own = {key: _own_part(event[key], player) for key in _DETAIL & event.keys()}
    if event["type"] not in _PUBLIC_TYPES and not any(own.values()):
        return None
    return {**{key: value for key, value in event.items() if key in _PUBLIC_FIELDS}, **own}


def shown_to(actor: Actor, record: Record, detail: bool = False) -> Event | None:
    return for_player(record, actor.name) if actor.role == PLAYER else for_staff(record, actor.role, detail)


def _own_part(detail: dict[str, int] | list[dict[str, Any]], player: str) -> object:
    if isinstance(detail, dict):
        return {player: detail[player]} if player in detail else {}
    return [entry for entry in detail if entry["player"] == player]
