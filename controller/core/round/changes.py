"""What the configuration asks of a table, and the events that say how that differs from the journal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import UNSET

from controller.core.events import Configured, KeyChanged, Maybe, StoredRules, UserOnRecord, UsersChanged


class ChangeSource(NamedTuple):
    """How a configuration came to be read. A bare signal says neither who nor why."""

    cause: str  # "start" or "reload"
    by: Maybe[str] = UNSET
    reason: Maybe[str] = UNSET


AT_START = ChangeSource("start")


class PendingRules(NamedTuple):
    rules: StoredRules
    origin: ChangeSource


class PendingUsers(NamedTuple):
    users: Sequence[UserOnRecord]
    origin: ChangeSource


def rules_changed(before: Mapping[str, Any], after: Mapping[str, Any], wanted: PendingRules) -> Configured:
    """`before` and `after` are the two sets of rules with every default filled in."""
    return Configured(rules=wanted.rules, changes=list(differences(before, after)), **wanted.origin._asdict())


def users_changed(on_record: Sequence[UserOnRecord], wanted: PendingUsers) -> UsersChanged | None:
    """A user with a new role or a new token is both removed and added."""
    before, after = ({user["name"]: user for user in users} for users in (on_record, wanted.users))
    added = [user for name, user in after.items() if before.get(name) != user]
    removed = [user for name, user in before.items() if after.get(name) != user]
    return UsersChanged(added=added, removed=removed, **wanted.origin._asdict()) if added or removed else None


def differences(before: Any, after: Any, key: str = "") -> Iterator[KeyChanged]:
    """Each value that differs between two nests of dictionaries, by its dotted key."""
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        for name in dict.fromkeys([*before, *after]):
            yield from differences(before.get(name), after.get(name), f"{key}.{name}" if key else name)
    elif before != after:
        yield KeyChanged(key=key, before=before, after=after)
