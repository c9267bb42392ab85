"""Reading and keeping a journal, with each command run as a user would run it, start-up included.

One journal has 40,000 rounds of Red Dog over 30 days, and the other 100 rounds of roulette with 10,000 bets
each. Both are built once and kept. SIZE=0.1 takes a tenth of each, and then judges no target.
"""

import asyncio
import csv
import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import apsw

from controller.journal.schema import open_for_reading
from simulators.live import LiveTable
from tests.benchmarks import crowded_journal, workload, year_journal
from tests.benchmarks.crowd_clients import Front, Pool, Script
from tests.benchmarks.rows import FOLDER, Folders, Row, against, timed, verdict
from tests.benchmarks.year import Run, day_of, tableside

SIZE = float(os.environ.get("SIZE") or 1)
ROUNDS, CROWDED_ROUNDS = int(40_000 * SIZE), int(100 * SIZE)
KEPT = FOLDER.resolve() / "records"
PLAYERS, HISTORY_ROUNDS = 200, 10


def rows(folder: Folders) -> Iterator[Row]:
    days, crowded = KEPT / f"days-{ROUNDS}", KEPT / f"crowded-{CROWDED_ROUNDS}"
    year_journal.build(days, ROUNDS)
    crowded_journal.build(crowded, CROWDED_ROUNDS)
    yield from whoever_wins(folder)
    yield from history(copy_of(crowded, folder))
    yield from exports(crowded, folder)
    days = copy_of(days, folder)
    yield from long_report(days)
    yield from keeping(days, folder)  # so `verify` has the report's cache to check


def whoever_wins(folder: Folders) -> Iterator[Row]:
    banker, player = folder(), folder()
    crowded_journal.build_banker_round(banker, crowded_journal.BANKER_WINS)
    crowded_journal.build_banker_round(player, crowded_journal.PLAYER_WINS)
    for name, command in (("export bets", ("export", "bets")), ("dispute", ("dispute", "--round", 1))):
        won, lost = (min(tableside(each, *command).seconds for _ in range(2)) for each in (banker, player))
        yield against(f"`{name}`, 10,000 bets that Banker wins", won, lost, "times Player's", 1.25)


def history(table_folder: Path) -> Iterator[Row]:
    bare = best_of(table_folder, _select_histories)
    yield timed(f"P: bare SQLite reads {PLAYERS} players' bets of {HISTORY_ROUNDS} rounds, as JSON", bare)
    with LiveTable(table_folder) as table:
        players = workload.player_names(PLAYERS)
        tokens = {name: table.post("platform", "/v1/player-tokens", player=name)["token"] for name in players}
        front = Front(*table.config.api.listen)
        seconds = asyncio.run(_open_histories(front, tokens))
    yield row(f"{PLAYERS} players open their history, one request each", Run(seconds, 0, ""), bare, "P", 1)


async def _open_histories(front: Front, tokens: dict[str, str]) -> float:
    def script(player: str) -> Script:
        line = f"GET /v1/rounds?player={player}&bets=true&limit={HISTORY_ROUNDS}"
        reply = yield front.request(line, tokens[player])
        if reply.count(b'"payout"') != 5 * min(HISTORY_ROUNDS, CROWDED_ROUNDS):
            raise RuntimeError(f"a history lacks bets: {reply[:300]!r}")

    pool = Pool(len(tokens))
    await front.connect(pool.connections)
    with closing(pool):
        return await pool.run([script(player) for player in tokens])


def _select_histories(db: apsw.Connection) -> None:
    query = (
        "SELECT bets.* FROM round_players AS own, json_each(own.bets) JOIN bets ON n = value"
        " WHERE own.round = ? AND own.player = ?"
    )
    for player in workload.player_names(PLAYERS):
        numbers = range(CROWDED_ROUNDS, CROWDED_ROUNDS - HISTORY_ROUNDS, -1)
        json.dumps([list(db.execute(query, (number, player))) for number in numbers])


def exports(crowded: Path, folder: Folders) -> Iterator[Row]:
    def bare_export(db: apsw.Connection) -> None:
        with (folder() / "bets.csv").open("w", newline="") as out:
            csv.writer(out).writerows(db.execute("SELECT * FROM bets"))

    bets, bare = f"{CROWDED_ROUNDS * crowded_journal.BETS_A_ROUND:,} bets", best_of(crowded, bare_export)
    yield timed(f"C: bare SQLite and `csv` write {bets}", bare)
    for subject, form, most in (("bets", "csv", 8), ("bets", "jsonl", 8), ("rounds", "csv", 3)):
        run = tableside(crowded, "export", subject, "--output", folder() / f"out.{form}")
        yield row(f"`export {subject}` of {bets}, as {form}", run, bare, "C", most)


def long_report(days: Path) -> Iterator[Row]:
    span = ("--from-day", day_of(days, 1), "--to-day", day_of(days, ROUNDS))
    cold, warm = (tableside(days, "report", "--json", *span) for _ in range(2))
    made, bare = json.loads(warm.printed), best_of(days, _read_and_hash)
    if made["days"] != json.loads(cold.printed)["days"]:
        raise RuntimeError("the cache has changed a report")
    yield against(f"`report` with an empty cache, in {cold.megabytes:.0f} MB", cold.seconds, bare, "H")
    yield row(f"`report` of {len(made['days'])} days, {made['rounds']:,} rounds", warm, bare, "H", 1)


def keeping(days: Path, folder: Folders) -> Iterator[Row]:
    """Each has H measured beside it, since a shared machine's speed drifts."""
    backup = folder() / "backup.db"
    with closing(open_for_reading(days / "state/journal.db")) as db:
        records = db.execute("SELECT count(*) FROM events").get
    yield timed(f"H: read and hash {records:,} records", best_of(days, _read_and_hash))
    for most, *command in (
        (15, "verify"),
        (15, "backup", backup),
        (20, "restore", backup),
        (30, "archive", "--before-round", ROUNDS + 1, folder()),
    ):
        bare, run = best_of(days, _read_and_hash), tableside(days, *command)
        work = f"`{command[0]}`, in {run.megabytes:.0f} MB"
        yield against(work, run.seconds, bare, "H", most if SIZE == 1 else None)


def _read_and_hash(db: apsw.Connection) -> None:
    previous = "0" * 64
    for body, stored in db.execute("SELECT CAST(body AS BLOB), hash FROM events ORDER BY seq"):
        previous = hashlib.sha256(previous.encode() + body).hexdigest()
        if previous != stored:
            raise RuntimeError("the chain is broken")


def best_of(table_folder: Path, floor: Callable[[apsw.Connection], None]) -> float:
    times = []
    with closing(open_for_reading(table_folder / "state/journal.db")) as db:
        for _ in range(2):
            started = time.perf_counter()
            floor(db)
            times.append(time.perf_counter() - started)
    return min(times)


def copy_of(table_folder: Path, folder: Folders) -> Path:
    copy = folder()
    shutil.copy(table_folder / "table.toml", copy)
    (copy / "state").mkdir()
    shutil.copy(table_folder / "state/journal.db", copy / "state")
    return copy


def row(work: str, run: Run, floor: float, unit: str, most_seconds: float) -> Row:
    work += f", in {run.megabytes:.0f} MB" if run.megabytes else ""
    target = verdict(f"{most_seconds:g} s", run.seconds <= most_seconds) if SIZE == 1 else ""
    return *against(work, run.seconds, floor, unit)[:3], target
