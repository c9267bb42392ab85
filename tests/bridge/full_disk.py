"""A bridge whose disk fills. test_full_disk.py runs this with a small tmpfs at FOLDER/bridge-state."""

import signal
import sys
from contextlib import closing
from pathlib import Path

from controller.journal.database import connect
from simulators.live import wait_until
from tests.soak.full_disk import fill
from tests.support.network.bridge import casino_in


def main(folder):
    ballast = folder / "bridge-state/ballast"
    with casino_in(folder) as casino:
        bridge, ann, number = casino.bridge, casino.seat(), casino.next_round()
        assert ann.bet(500)["status"] == "accepted"
        casino.wait_until_paid()
        with closing(connect(folder / "bridge-state/bridge.db")) as db:  # or commits would reuse its room
            wait_until(lambda: not db.pragma("wal_checkpoint", "TRUNCATE")[0], "an empty log")
        fill(ballast)

        slip = ann.slip(700)

        def bet():
            return ann.post("bets", round=number, bets=[slip])

        def check_refused():
            reply = bet()
            assert (reply.status_code, reply.json()["error"]) == (503, "disk_failed"), reply.text

        check_refused()
        wait_until(lambda: "503 until there is room" in bridge.log_path.read_text(), "the log's line")
        check_refused()
        bridge.process.send_signal(signal.SIGTERM)
        assert bridge.process.wait(60) == 0
        fill(ballast.with_name("more"))
        assert casino.command("waiting") == "Nothing is waiting.\n"
        bridge.start()
        check_refused()
        assert ann.booked() == [("stake", -500)]

        casino.deal("5", "5", "5")  # three of a kind pays 11 to 1
        ballast.unlink()
        ann.expect(("stake", -500), ("payout", 6000))
        number = casino.next_round()
        (result,) = bet().json()["results"]
        assert result["status"] == "accepted", result
        ann.expect(("stake", -500), ("payout", 6000), ("stake", -700))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
