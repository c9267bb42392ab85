"""Scenarios on a disk that really fills. test_full_disk.py runs each with a small tmpfs at FOLDER/state."""

import errno
import sys
from contextlib import closing
from pathlib import Path

import pytest

from controller.journal.database import connect
from controller.journal.verify import verify_journal
from simulators.live import LiveTable, wait_until

TIMES = {"betting_seconds": 3600, "result_seconds": 0}


def fill(ballast, leave=0):
    with ballast.open("wb", buffering=0) as file, pytest.raises(OSError) as failure:
        while True:
            file.write(bytes(4096))
    assert failure.value.errno == errno.ENOSPC
    with ballast.open("r+b") as file:
        file.truncate(ballast.stat().st_size - leave)


def fill_wholly(table, ballast):
    """After a checkpoint, a commit can reuse the room in SQLite's log. So that room is taken away too."""
    with closing(connect(table.config.journal_path)) as db:
        wait_until(lambda: not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0], "an empty log")
    fill(ballast)


def bet_on_17(table):
    table.wait_for("betting")
    wait_until(lambda: table.bet("ann", "17", 100)["status"] == "accepted", "a bet to be taken")


def says_that_it_is_full(table):
    fault = table.wait_for("fault")["fault"]
    assert fault["code"] == "disk_full", fault
    assert "is full" in fault["message"]
    assert not table.request("supervisor", "POST", "/v1/table/resume").is_success


def resumes(table):
    wait_until(lambda: table.request("supervisor", "POST", "/v1/table/resume").is_success, "a resume")


def under_the_floor(table, ballast):
    """The round in hand is finished and paid, and no other opens."""
    fill(ballast, leave=2 * 2**20)
    table.spin("17")
    says_that_it_is_full(table)
    assert table.get("/v1/rounds/1")["status"] == "settled"
    ballast.unlink()
    resumes(table)
    return 13_500


def under_a_spin(table, ballast):
    """The result cannot be written, so there is none."""
    table.post("croupier", "/v1/table/no-more-bets", id="closed", round=1)
    fill_wholly(table, ballast)
    table.spin("17")
    says_that_it_is_full(table)
    assert table.get("/v1/rounds/1")["result"] is None
    ballast.unlink()
    resumes(table)
    assert table.get("/v1/rounds/1")["status"] == "void"
    return 10_000


def under_a_buy_in(table, ballast, restart=False):
    """The platform is told to try again, and its retry counts once."""
    buy_in = {"id": "again", "player": "ann", "amount": 777}
    fill_wholly(table, ballast)
    refused = table.request("platform", "POST", "/v1/buy-ins", json=buy_in)
    assert (refused.status_code, refused.json()["error"]) == (503, "disk_full")
    if restart:
        table.kill()
        table.start()
    says_that_it_is_full(table)
    assert table.balance("ann") == 9900
    ballast.unlink()
    resumes(table)
    assert table.post("platform", "/v1/buy-ins", **buy_in) == table.post("platform", "/v1/buy-ins", **buy_in)
    return 10_777


def across_a_restart(table, ballast):
    return under_a_buy_in(table, ballast, restart=True)


SCENARIOS = {
    each.__name__: each for each in (under_the_floor, under_a_spin, under_a_buy_in, across_a_restart)
}


def main(scenario, folder):
    with LiveTable(folder, table={**TIMES, "min_free_mb": 4}) as table:
        table.open()
        table.buy_in("ann", 10_000)
        bet_on_17(table)
        balance = SCENARIOS[scenario](table, folder / "state" / "ballast")
        assert table.balance("ann") == balance

        bet_on_17(table)
        number = table.view["round"]
        table.spin("17")
        assert table.wait_for_round(number)["result"] == {"pocket": "17"}
        assert table.terminate() == 0
    assert verify_journal(table.config.journal_path).state.ledger.balance("free", "ann") == balance + 3500


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
