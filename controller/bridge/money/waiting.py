"""The list of payments that wait for a person. It can be worked on beside a running bridge."""

import time
from collections.abc import Sequence
from typing import Any

import apsw

from controller.bridge.money.payments import BEHIND, FORGOTTEN, NOT_DEBITED, RESTORED
from controller.core.events import timestamp
from controller.journal.database import named_rows
from drivers.errors import UserError

_OUR_REASONS = {
    BEHIND: "an earlier payment for the same bet is waiting",
    NOT_DEBITED: "the bridge did not debit this bet's stake",
    RESTORED: "the table was restored, and the bet may have been paid already",
    FORGOTTEN: "the table took this stake, and no longer knows it",
}


def explain(reason: str) -> str:
    return _OUR_REASONS.get(reason, f"the wallet refused it: {reason}")


def list_waiting(db: apsw.Connection) -> list[dict[str, Any]]:
    """Oldest first. An amount is positive towards the player."""
    return [
        {
            **{name: row[name] for name in ("id", "kind", "player", "bet", "round", "reason")},
            "amount": -row["amount"] if row["call"] == "debit" else row["amount"],
            "since": timestamp(row["since"]),
        }
        for row in named_rows(db, "SELECT * FROM payments WHERE state = 'waiting' ORDER BY +n")
    ]


def resolve(db: apsw.Connection, ids: Sequence[str], reason: str | None, state: str, note: str | None) -> int:
    """Moves those named, or all that wait for this reason, to `due` or `dismissed`. All or none."""
    with db:
        waiting = {each["id"]: each["reason"] for each in list_waiting(db)}
        if unknown := [each for each in ids if each not in waiting]:
            raise UserError(
                f"{unknown[0]!r} is not waiting, so nothing was changed. See `tableside-bridge waiting`."
            )
        chosen = {*ids, *(each for each, why in waiting.items() if why == reason)}
        if not chosen:
            raise UserError(f"nothing waits for the reason {reason!r}. See `tableside-bridge waiting`.")
        statement = "UPDATE payments SET state = ?, note = ?, since = ? WHERE id = ?"
        db.executemany(statement, [(state, note, time.time(), each) for each in chosen])
    return len(chosen)
