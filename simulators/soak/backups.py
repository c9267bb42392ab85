"""Backups and restores, by the code behind `tableside backup` and `tableside restore`."""

import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from controller.journal.records import JournalError
from controller.journal.writer import Journal
from controller.tools.data.backup import back_up
from controller.tools.data.restore import restore_backup
from simulators.soak.model.referee import Memory
from simulators.soak.model.truth import Ask, Violation
from simulators.soak.rig import Rig


@dataclass(frozen=True)
class Backup:
    path: Path
    phase: str
    memory: Memory
    answered: list[Ask]  # whose replies the backup must still know


def take_backup(rig: Rig) -> Backup:
    try:
        path, verified = back_up(rig.config, rig.config.table.state_dir.parent / f"{rig.new_id()}.db")
    except JournalError as error:
        raise Violation(f"`backup` rejects the journal: {error}") from None
    rig.referee.check_accounts(verified.state.ledger.balances)
    rig.lately.append((rig.clock.now, "backup"))
    return Backup(path, rig.view["phase"], rig.referee.remember(), list(rig.answered))


def restore(rig: Rig, backup: Backup) -> None:
    """Stops the controller if it runs, and leaves it stopped."""
    if rig.running:
        rig.kill()
    restored = restore_backup(rig.config, backup.path)
    backup.path.unlink()
    if restored.kept_in:
        shutil.rmtree(restored.kept_in)
    rig.strike("restore", backup.phase)
    rig.referee.restored(backup.memory)
    rig.forget_requests(but=backup.answered)
    with closing(Journal(rig.config.journal_path)) as journal:
        rig.judge_records(list(journal.records_after(rig.referee.seq)))
