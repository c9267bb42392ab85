"""What each reader may see of a record."""

from collections import defaultdict

from controller.journal.records import Record
from controller.table.events import PLAYER, SUPERVISOR, WITNESS, Actor, Event, Reply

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


def table_for(role: str, view: Reply) -> Reply:
    return {**view, "reading": None} if role == WITNESS else view


def for_witness(record: Record) -> Event | None:
    event = record.event
    public = {key: value for key, value in event.items() if key in _PUBLIC_FIELDS}
    return public if event["type"] in _PUBLIC_TYPES else None


def for_staff(record: Record, role: str, detail: bool) -> Event:
    hidden = _NEVER | (set() if role == SUPERVISOR else _SUPERVISORS_ONLY) | (set() if detail else _DETAIL)
    return {**{key: value for key, value in record.event.items() if key not in hidden}, "hash": record.hash}


def details_by_player(record: Record) -> dict[str, Event]:
    """Each player's own part of a record. It is split once, however many of them are listening."""
    parts: defaultdict[str, Event] = defaultdict(dict)
    for key in _DETAIL & record.event.keys():
        detail = record.event[key]
        if isinstance(detail, dict):
            for player, amount in detail.items():
                parts[player][key] = {player: amount}
        else:
            for entry in detail:
                parts[entry["player"]].setdefault(key, []).append(entry)
    return parts


def for_player(record: Record, player: str, details: dict[str, Event]) -> Event | None:
    """None for a record that is none of this player's business."""
    event = record.event
    if event.get("player") == player:
        return {key: value for key, value in event.items() if key not in _NEVER | {"by"}}
    own = details.get(player, {})
    if event["type"] not in _PUBLIC_TYPES and not own:
        return None
    return {**{key: value for key, value in event.items() if key in _PUBLIC_FIELDS}, **own}


def shown_to(actor: Actor, record: Record) -> Event | None:
    if actor.role == PLAYER:
        return for_player(record, actor.name, details_by_player(record))
    return for_staff(record, actor.role, detail=False)
