"""The simulated wallet's money, kept by the rules of docs/reference/wallet-protocol.md."""

from pathlib import Path
from typing import Any

from controller.journal.database import connect, named_rows

Json = dict[str, Any]

STATEMENT_PAGE = 1000
MAX_MONEY = 2**53 - 1

_SCHEMA = """
CREATE TABLE IF NOT EXISTS players (name TEXT PRIMARY KEY, balance INTEGER NOT NULL, refusal TEXT);
CREATE TABLE IF NOT EXISTS ended_sessions (session TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS entries (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL, call TEXT NOT NULL, kind TEXT NOT NULL, player TEXT NOT NULL,
    amount INTEGER NOT NULL, at TEXT NOT NULL, bet TEXT, reference TEXT,
    round TEXT NOT NULL, round_closed INTEGER NOT NULL, table_id TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS entries_by_id ON entries (id);
CREATE INDEX IF NOT EXISTS rollbacks ON entries (reference) WHERE call = 'rollback';
"""


class Refused(Exception):
    """The wallet refuses a call. The exception's text is the reason's code."""


class Accounts:
    """A player whom it has not met before has `opening_balance`."""

    def __init__(self, path: Path | None, opening_balance: int) -> None:
        self._opening_balance = opening_balance
        self._db = connect(path or Path(":memory:"))
        # It must outlive being killed, and need not outlive a power cut.
        self._db.pragma("journal_mode", "WAL")
        self._db.pragma("synchronous", "OFF")
        self._db.execute(_SCHEMA)

    # The protocol

    def balance(self, player: str, session: str | None) -> int:
        self._need_live(session)
        return self._usable_balance(player)

    def move(self, call: str, asked: Json, forgetful: bool = False) -> int:
        """Books a call, and returns the balance. A `forgetful` wallet does not notice a repeated id."""
        with self._db:
            if (earlier := self._entry(asked["id"])) and not forgetful:
                if (earlier["call"], earlier["player"]) != (call, asked["player"]) or (
                    call != "rollback" and earlier["amount"] != asked["amount"]
                ):
                    raise Refused("duplicate_id")
                return int(self._player(asked["player"])["balance"])
            balance = self._usable_balance(asked["player"])
            amount = self._amount_of(call, asked, balance)
            self._db.execute(
                "INSERT INTO entries VALUES (NULL, :id, :call, :kind, :player, :amount, :at, :bet,"
                " :reference, :round, :round_closed, :table)",
                asked | {"call": call, "amount": amount},
            )
            change = -amount if call == "debit" else amount
            self._add(asked["player"], change)
        return balance + change

    def _amount_of(self, call: str, asked: Json, balance: int) -> int:
        reference = asked["reference"]
        if call == "rollback":  # of a debit that may be yet to come, and is then shut out
            debit = self._entry(reference)
            return 0 if debit is None or self._is_rolled_back(reference) else int(debit["amount"])
        if self._is_rolled_back(reference or asked["id"]):
            raise Refused("rolled_back")
        if reference and not self._entry(reference):
            raise Refused("unknown_reference")
        if asked["kind"] == "stake":
            self._need_live(asked["session"])
        if call == "debit" and asked["amount"] > balance:
            raise Refused("insufficient_funds")
        return int(asked["amount"])

    def statement(self, table: str, start: str, end: str, after: str | None) -> Json:
        rows = named_rows(
            self._db,
            "SELECT * FROM entries WHERE n > ? AND table_id = ? AND at >= ? AND at < ? ORDER BY n LIMIT ?",
            *(int(after or 0), table, start, end, STATEMENT_PAGE),
        )
        return {
            "transactions": rows,
            "next": str(rows[-1]["n"]) if len(rows) == STATEMENT_PAGE else None,
        }

    # The operator's own back office

    def change(self, player: str, deposit: int, refusal: str | None) -> int:
        """With a `refusal`, every call for the player gets it. Returns the balance."""
        with self._db:
            balance = self._player(player)["balance"]
            self._add(player, deposit)
            self._db.execute("UPDATE players SET refusal = ? WHERE name = ?", (refusal, player))
        return int(balance) + deposit

    def end_session(self, session: str) -> None:
        with self._db:
            self._db.execute("REPLACE INTO ended_sessions VALUES (?)", (session,))

    def _player(self, name: str) -> Json:
        self._db.execute("INSERT OR IGNORE INTO players VALUES (?, ?, NULL)", (name, self._opening_balance))
        return named_rows(self._db, "SELECT * FROM players WHERE name = ?", name)[0]

    def _usable_balance(self, name: str) -> int:
        player = self._player(name)
        if player["refusal"]:
            raise Refused(player["refusal"])
        return int(player["balance"])

    def _add(self, player: str, amount: int) -> None:
        self._db.execute("UPDATE players SET balance = balance + ? WHERE name = ?", (amount, player))

    def _entry(self, entry_id: str | None) -> Json | None:
        rows = named_rows(self._db, "SELECT * FROM entries WHERE id = ? LIMIT 1", entry_id)
        return rows[0] if rows else None

    def _is_rolled_back(self, debit: str | None) -> bool:
        query = "SELECT 1 FROM entries WHERE call = 'rollback' AND reference = ?"
        return bool(self._db.execute(query, (debit,)).fetchone())

    def _need_live(self, session: str | None) -> None:
        if self._db.execute("SELECT 1 FROM ended_sessions WHERE session = ?", (session,)).fetchone():
            raise Refused("session_expired")
