"""A small table with a past, and what must hold of it however archiving ends."""

import shutil
from contextlib import closing

from controller.config.load import load_config
from controller.core.commands.money import BuyIn
from controller.journal.reader import reading
from controller.journal.verify import verify_journal
from controller.journal.writer import Journal
from controller.tools.data.archive import archive_rounds
from simulators.virtual import PLATFORM, VirtualTable
from tests.support.play import play


def play_rounds(table, rounds, bets=1):
    for _ in range(rounds):
        number = table.view["round"]
        table.do(BuyIn, PLATFORM, id=f"in-{number}", player="a", amount=100 * bets)
        for place in range(bets):
            assert table.bet("a", str(place % 37), 100, id=f"bet-{number}-{place}")["status"] == "accepted"
        play(table, str(number % 37))


class Past:
    """Twelve rounds, of which the first `archived` are archived already. Each copy is a table of its own."""

    BEFORE_ROUND = 11

    def __init__(self, folder, archived=0, released=False):
        self.folder = folder
        with VirtualTable(folder, table={"min_free_mb": 0}) as table:
            table.open()
            play_rounds(table, 12, bets=8)
            self.balances = table.engine.table.state.ledger.balances
            self.bodies = [record.body for record in table.engine.journal.records_after(0)]
            if released:
                table.engine.journal.db.execute("PRAGMA auto_vacuum = NONE; VACUUM")
        (folder / "archives").mkdir()
        if archived:
            archive_rounds(table.config, archived + 1, folder / "archives")

    def copy_to(self, folder):
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        text = (folder / "table.toml").read_text()
        (folder / "table.toml").write_text(text.replace(str(self.folder), str(folder)))
        return load_config(folder / "table.toml"), folder / "archives"

    def check_whole(self, config, archives):
        """Returns the last round that is archived."""
        path, ids = config.journal_path, [f"bet-{number}-3" for number in range(1, 13)]
        with closing(Journal(path)) as journal:
            assert journal.db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            assert journal.load_state().ledger.balances == self.balances
            assert len(journal.known_bets(ids)) == 12
            assert all(journal.answered("buy-ins", f"in-{number}") for number in range(1, 13))
        for folders in ([], [archives]):
            assert verify_journal(path, archive_dirs=folders).state.ledger.balances == self.balances
        with reading(path, [archives]) as journal:
            assert [record.body for record in journal.records_after(0)] == self.bodies
            return journal.archives.newest().last_round

    def check_that_a_second_run_finishes(self, config, archives):
        archive_rounds(config, self.BEFORE_ROUND, archives)
        assert self.check_whole(config, archives) == self.BEFORE_ROUND - 1
        with reading(config.journal_path) as journal:
            assert {path.name for path in archives.iterdir()} == {
                each.name for each in journal.archives.all()
            }
            left = "SELECT count(*), freelist_count FROM events, pragma_freelist_count WHERE round < 11"
            assert journal.db.execute(left).fetchone() == (2, 0)  # the first record and the last archived
