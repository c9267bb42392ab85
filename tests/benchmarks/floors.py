"""What the same machine does with no controller in the way."""

import multiprocessing
import os
import socket
import tempfile
import time
import tty
from contextlib import closing
from pathlib import Path

import apsw
import serial

from controller.journal.database import connect
from tests.benchmarks import workload


def durable(path: Path) -> apsw.Connection:
    db = connect(path)
    db.pragma("journal_mode", "WAL")
    db.pragma("synchronous", "FULL")
    return db


def sqlite_seconds(folder: Path, random_ids: bool = False) -> float:
    """F: 100,000 bet rows, each with its own id, in 100 durable commits."""
    rows = [
        [(bet["id"], 1, bet["player"], bet["on"], bet["stake"]) for bet in batch]
        for batch in workload.batches("floor", random_ids=random_ids)
    ]
    with tempfile.TemporaryDirectory(dir=folder) as own, closing(durable(Path(own, "floor.db"))) as db:
        db.execute("CREATE TABLE bets (id TEXT PRIMARY KEY, round INT, player TEXT, wager TEXT, stake INT)")
        started = time.perf_counter()
        for batch in rows:
            with db:
                db.executemany("INSERT INTO bets VALUES (?, ?, ?, ?, ?)", batch)
        return time.perf_counter() - started


def _relay(port_name: str, path: Path, address: tuple[str, int]) -> None:
    port, db = serial.Serial(port_name, timeout=None), durable(path)
    db.execute("CREATE TABLE lines (line BLOB)")
    with socket.create_connection(address) as subscriber:
        subscriber.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while True:
            line = port.read(1) + port.read(port.in_waiting)
            with db:
                db.execute("INSERT INTO lines VALUES (?)", (line,))
            subscriber.sendall(line)


def bare_relay_seconds(folder: Path, samples: int, pause: float) -> list[float]:
    """From a write on a pty, through pyserial and one durable commit in another process, to a socket."""
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    with tempfile.TemporaryDirectory(dir=folder) as own, socket.create_server(("127.0.0.1", 0)) as listener:
        arguments = (os.ttyname(theirs), Path(own, "relay.db"), listener.getsockname())
        relay = multiprocessing.get_context("spawn").Process(target=_relay, args=arguments, daemon=True)
        relay.start()
        listener.settimeout(60)
        times = []
        with listener.accept()[0] as connection:
            for _ in range(samples):
                time.sleep(pause)
                started = time.perf_counter()
                os.write(ours, b"$123,45678901,Z,0*ABCD\r\n")
                while not connection.recv(99).endswith(b"\n"):
                    pass
                times.append(time.perf_counter() - started)
            relay.kill()
            relay.join()
    os.close(ours)
    os.close(theirs)
    return times


def penny_ante_seconds() -> float:
    """That package computing 100,000 payouts in memory, of bets that it has already built."""
    from penny_ante import Bet, BetType, Wheel

    kinds = [(BetType.STRAIGHT_UP, str(number)) for number in range(1, 25)]
    kinds += [(kind, []) for kind in (BetType.RED, BetType.ODD, BetType.HIGH, BetType.FIRST_DOZEN)] * 3
    bets = [Bet(*kinds[number % len(kinds)], 500) for number in range(workload.BETS)]
    pocket = next(space for space in Wheel("EUROPEAN").spaces if space.value == "17")
    started = time.perf_counter()
    for bet in bets:
        bet.calculate_payout(pocket)
    return time.perf_counter() - started
