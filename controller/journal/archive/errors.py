"""What can be wrong with an archive. Players may be told these, so they name a file and never its folder."""

from controller.core.refusal import Refusal
from controller.journal.records import JournalError


class ArchiveNeeded(JournalError, Refusal):
    """No good copy of the file is at hand. To a command that is an error, and to the API a refusal."""


def needed(name: str, problem: str) -> ArchiveNeeded:
    return ArchiveNeeded("archived", f"The archive {name} is needed, and {problem}.", 410)


def changed(name: str) -> ArchiveNeeded:
    return needed(name, "this copy has been changed or damaged since it was sealed")


def damaged(name: str) -> JournalError:
    return JournalError(f"what the journal keeps of the archive {name} has been changed. Restore a backup.")
