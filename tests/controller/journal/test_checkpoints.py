"""No commit copies the write-ahead log into the journal. A thread of its own does."""

from controller.journal import checkpoints
from controller.journal.checkpoints import Checkpointer
from simulators.live import wait_until


def test_only_the_checkpointer_copies_the_log(virtual, monkeypatch):
    monkeypatch.setattr(checkpoints, "EVERY_SECONDS", 0.01)
    table = virtual()
    journal = table.engine.journal
    journal.leave_checkpoints_to_others()
    size, log = journal.path.stat().st_size, journal.path.with_name(f"{journal.path.name}-wal")
    while log.stat().st_size < 1200 * 4096:  # SQLite by itself would begin at 1,000 pages
        table.buy_in("a", 1)
    assert journal.path.stat().st_size == size
    checkpointer = Checkpointer(journal.path)
    checkpointer.start()
    wait_until(lambda: journal.path.stat().st_size > size, "a checkpoint")
    checkpointer.stop()
