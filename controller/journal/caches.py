"""The look-up tables and the snapshot's table. Any release may drop them and rebuild them from events."""

from collections.abc import Iterable
from itertools import chain
from operator import itemgetter

import apsw
from msgspec import UNSET
from msgspec.structs import replace

from controller.core import events
from controller.core.acts import author_of, kind_of
from controller.core.events import BetSlip, Event
from controller.core.faults import CLOCK_SET_BACK
from controller.journal.records import Record, encode

# Tables that are defined otherwise are rebuilt. So change a definition whenever `derive` changes its content.
LOOK_UPS = {
    "rounds": """(
        round INTEGER PRIMARY KEY, status TEXT NOT NULL, result TEXT, opened_at TEXT NOT NULL, croupier TEXT,
        closed_after INTEGER NOT NULL DEFAULT 0, corrected INTEGER NOT NULL DEFAULT 0,
        first_seq INTEGER NOT NULL, last_seq INTEGER, first_bet INTEGER NOT NULL, last_bet INTEGER
    )""",
    "bets": """(
        n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, round INTEGER NOT NULL, player TEXT,
        wager TEXT NOT NULL, stake INTEGER NOT NULL, withdrawn INTEGER NOT NULL DEFAULT 0
    )""",
    "choices": """(
        round INTEGER, player TEXT, position TEXT, choice TEXT NOT NULL, amount INTEGER NOT NULL,
        PRIMARY KEY (round, player, position)
    ) WITHOUT ROWID""",
    # Each player's bets in a round, even those withdrawn, as a JSON list of `n`. A round is listed when the
    # next one opens, which delays neither a bet nor a result.
    "round_players": """(
        round INTEGER, player TEXT, bets TEXT NOT NULL, PRIMARY KEY (round, player)
    ) WITHOUT ROWID""",
    "requests": "(route TEXT, id TEXT, seq INTEGER NOT NULL, PRIMARY KEY (route, id)) WITHOUT ROWID",
    "acts": """(
        seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, author TEXT, round INTEGER NOT NULL, at TEXT NOT NULL
    )""",
    "tokens": """(
        sha256 TEXT NOT NULL PRIMARY KEY, player TEXT NOT NULL, expires_at TEXT NOT NULL
    ) WITHOUT ROWID""",
    # It has a row while the table runs with recordings. At other times no clip becomes due.
    "camera": "(path TEXT NOT NULL PRIMARY KEY) WITHOUT ROWID",
    "clips_due": "(round INTEGER PRIMARY KEY)",
    "clips": "(seq INTEGER PRIMARY KEY, round INTEGER NOT NULL, event TEXT NOT NULL)",
}
# The rows that an archive takes away. All other rows are derived alike from an event and from its outline.
ARCHIVED_ROWS = {
    "bets": "n <= :last_bet",
    "round_players": "round <= :last_round",
    "requests": "seq <= :last_seq",
}
_TABLES = {**LOOK_UPS, "snapshot": "(seq INTEGER PRIMARY KEY, hash TEXT NOT NULL, state TEXT NOT NULL)"}

_LAST_BET = "(SELECT coalesce(max(n), 0) FROM bets)"
_BET_FIELDS = itemgetter("id", "player", "on", "stake")
ROWS_A_STATEMENT = 50  # so that a statement of every length stays in the statement cache


def are_current_schema(db: apsw.Connection) -> bool:
    found = dict(db.execute("SELECT name, sql FROM main.sqlite_master WHERE type = 'table'"))
    return all(
        "".join(found.get(name, "").split()) == "".join(f"CREATE TABLE {name} {columns}".split())
        for name, columns in _TABLES.items()
    )


def create_empty(db: apsw.Connection, schema: str = "main") -> None:
    """In the schema `temp` they hide the stored ones from this connection, which may be read-only."""
    for name, columns in _TABLES.items():
        db.execute(f"DROP TABLE IF EXISTS {schema}.{name}")
        db.execute(f"CREATE TABLE {schema}.{name} {columns}")
    db.execute(f"CREATE INDEX {schema}.players_tokens ON tokens (player)")


def keys_of(db: apsw.Connection, table: str) -> list[str]:
    query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
    return [name for (name,) in db.execute(query, (table,))]


def unarchived_rows_query(db: apsw.Connection, table: str) -> str:
    """A query, which takes the newest archive's fields. Where an archived round's bets were is of no use."""
    columns = [
        f"iif(round > :last_round, {name}, NULL)" if name in ("first_bet", "last_bet") else name
        for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))
    ]
    archived, order = ARCHIVED_ROWS.get(table, "FALSE"), ", ".join(keys_of(db, table))
    return f"SELECT {', '.join(columns)} FROM {table} WHERE NOT ({archived}) ORDER BY {order}"


def number_bets_after(db: apsw.Connection, last_bet: int) -> None:
    """A marker, with an id that no bet can have, stands in for the archived ones."""
    db.execute("INSERT OR REPLACE INTO bets VALUES (?, '', 0, NULL, '', 0, 1)", (last_bet,))


def derive_from_outlines(db: apsw.Connection, outlines: Iterable[Record], last_bet: int) -> None:
    for record in outlines:
        derive(db, replace(record.event, request=UNSET))
    number_bets_after(db, last_bet)


def derive(db: apsw.Connection, event: Event) -> None:
    """Keeps the look-up tables in step with one more event."""
    seq, number = event.seq, event.round
    if request := event.request:
        db.execute("INSERT INTO requests VALUES (?, ?, ?)", (request["route"], request["id"], seq))
    if kind := kind_of(event):
        db.execute("INSERT INTO acts VALUES (?, ?, ?, ?, ?)", (seq, kind, author_of(event), number, event.at))
    if event.needs_clip():
        db.execute(
            "INSERT OR IGNORE INTO clips_due SELECT round FROM camera CROSS JOIN rounds"
            " WHERE round = ? AND (status = 'open' OR ?)",  # a burn between rounds is no part of the last
            (number, isinstance(event, events.RoundCorrected)),
        )
    match event:
        case events.BetsAccepted():
            add_bets(db, number, event.bets)
        case events.BetWithdrawn():
            db.execute("UPDATE bets SET withdrawn = 1 WHERE id = ?", (event.bet,))
        case events.BetBlocked():
            db.execute(
                "INSERT INTO bets (id, round, wager, stake, withdrawn) VALUES (?, ?, '', 0, 1)",
                (event.bet, number),
            )
        case events.Decided():
            db.execute(
                "INSERT INTO choices VALUES (?, ?, ?, ?, ?)",
                (number, event.player, event.on, event.choice, event.amount),
            )
        case events.RoundOpened():
            db.execute(
                "INSERT INTO round_players SELECT rounds.round, player, json_group_array(n)"
                " FROM rounds JOIN bets ON n BETWEEN first_bet AND last_bet"
                " WHERE rounds.round = ? AND player IS NOT NULL GROUP BY player",
                (number - 1,),
            )
            db.execute(
                "INSERT INTO rounds (round, status, opened_at, croupier, first_seq, first_bet)"
                f" VALUES (?, 'open', ?, ?, ?, {_LAST_BET} + 1)",
                (number, event.at, event.croupier, seq),
            )
        case events.RoundHandedOver():
            db.execute("UPDATE rounds SET croupier = ? WHERE round = ?", (event.croupier, number))
        case events.Result():
            db.execute("UPDATE rounds SET result = ? WHERE round = ?", (encode(event.result), number))
        case events.RoundSettled() | events.RoundVoid():
            db.execute(
                f"UPDATE rounds SET status = ?, last_seq = ?, last_bet = {_LAST_BET} WHERE round = ?",
                (event.tag().removeprefix("round_"), seq, number),
            )
        case events.RoundCorrected(result=result):
            db.execute(
                "UPDATE rounds SET status = ?, result = ?, corrected = 1 WHERE round = ?",
                ("settled" if result else "void", encode(result) if result else None, number),
            )
        case events.Started():
            db.execute("DELETE FROM camera")
            if event.camera:
                db.execute("INSERT INTO camera VALUES (?)", (event.camera,))
        case events.ClipEvent():
            db.execute("DELETE FROM clips_due WHERE round = ?", (event.of_round,))
            if isinstance(event, events.ClipKept):
                db.execute("INSERT INTO clips VALUES (?, ?, ?)", (seq, event.of_round, encode(event)))
        case events.TableClosed():
            db.execute("UPDATE rounds SET closed_after = 1 WHERE round = ?", (number,))
        case events.TokenIssued():
            db.execute("DELETE FROM tokens WHERE player = ? AND expires_at < ?", (event.player, event.at))
            db.execute(
                "INSERT INTO tokens VALUES (?, ?, ?)", (event.token_sha256, event.player, event.expires_at)
            )
        case events.NoticeGiven(code=CLOCK_SET_BACK.code):
            db.execute("DELETE FROM tokens")
        case events.PlayerLeft() | events.TokensEnded():
            db.execute("DELETE FROM tokens WHERE player = ?", (event.player,))
        case events.JournalRestored() | events.TakenOver(tokens_ended=True):
            db.execute("DELETE FROM tokens")  # the records that were lost may have ended any of them


def add_bets(db: apsw.Connection, number: int, bets: list[BetSlip]) -> None:
    # Many rows to a statement take half the time of `executemany`.
    for first in range(0, len(bets), ROWS_A_STATEMENT):
        some = bets[first : first + ROWS_A_STATEMENT]
        rows = ",".join(["(?,?,?,?)"] * len(some))
        db.execute(
            f"INSERT INTO bets (round, id, player, wager, stake) SELECT ?, * FROM (VALUES {rows})",
            (number, *chain.from_iterable(map(_BET_FIELDS, some))),
        )
