"""Keeps the look-up tables in step with the events. `verify` builds them again with the same code."""

import sqlite3
from itertools import chain
from operator import itemgetter

from controller.journal.records import encode
from controller.table.events import Event

_LAST_BET = "(SELECT coalesce(max(n), 0) FROM bets)"
_BET_FIELDS = itemgetter("id", "player", "on", "stake")
_ROWS_A_STATEMENT = 50  # so that a statement of every length stays in sqlite3's cache


def derive(db: sqlite3.Connection, event: Event) -> None:
    seq, number = event["seq"], event["round"]
    if request := event.get("request"):
        db.execute("INSERT INTO requests VALUES (?, ?, ?)", (request["route"], request["id"], seq))
    match event["type"]:
        case "round_opened":
            db.execute(
                "INSERT INTO rounds (round, status, opened_at, croupier, first_seq, first_bet)"
                f" VALUES (?, 'open', ?, ?, ?, {_LAST_BET} + 1)",
                (number, event["at"], event["croupier"], seq),
            )
        case "bets_accepted":
            _add_bets(db, number, event["bets"])
        case "bet_withdrawn":
            db.execute("UPDATE bets SET withdrawn = 1 WHERE id = ?", (event["bet"],))
        case "bet_blocked":
            db.execute(
                "INSERT INTO bets (id, round, wager, stake, withdrawn) VALUES (?, ?, '', 0, 1)",
                (event["bet"], number),
            )
        case "decided":
            db.execute(
                "INSERT INTO choices VALUES (?, ?, ?, ?, ?)",
                (number, event["player"], event["on"], event["choice"], event["amount"]),
            )
        case "result":
            db.execute("UPDATE rounds SET result = ? WHERE round = ?", (encode(event["result"]), number))
        case "round_settled" | "round_void":
            db.execute(
                f"UPDATE rounds SET status = ?, last_seq = ?, last_bet = {_LAST_BET} WHERE round = ?",
                (event["type"].removeprefix("round_"), seq, number),
            )
        case "round_corrected":
            result = event["result"]
            db.execute(
                "UPDATE rounds SET status = ?, result = ?, corrected = 1 WHERE round = ?",
                ("settled" if result else "void", encode(result) if result else None, number),
            )
        case "table_closed":
            db.execute("UPDATE rounds SET closed_after = 1 WHERE round = ?", (number,))
        case "token_issued":
            player = event["player"]
            db.execute("DELETE FROM tokens WHERE player = ? AND expires_at < ?", (player, event["at"]))
            db.execute(
                "INSERT INTO tokens VALUES (?, ?, ?)", (event["token_sha256"], player, event["expires_at"])
            )
        case "player_left":
            db.execute("DELETE FROM tokens WHERE player = ?", (event["player"],))


def _add_bets(db: sqlite3.Connection, number: int, bets: list[Event]) -> None:
    """Many rows to a statement take half the time of `executemany`."""
    for first in range(0, len(bets), _ROWS_A_STATEMENT):
        some = bets[first : first + _ROWS_A_STATEMENT]
        rows = ",".join(["(?,?,?,?)"] * len(some))
        db.execute(
            f"INSERT INTO bets (round, id, player, wager, stake) SELECT ?, * FROM (VALUES {rows})",
            (number, *chain.from_iterable(map(_BET_FIELDS, some))),
        )
    db.execute(
        "INSERT OR IGNORE INTO round_players SELECT ?, value FROM json_each(?)",
        (number, encode(list(dict.fromkeys(bet["player"] for bet in bets)))),
    )
