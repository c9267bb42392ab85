"""Reads a journal in a process of its own, so that a long report keeps no bet waiting for the interpreter."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from controller.core.refusal import Refusal
from controller.journal.database import DATABASE_ERRORS
from controller.journal.reader import JournalReader, open_reader
from controller.journal.records import JournalError
from controller.journal.schema import unusable
from drivers.errors import UserError

MOST_SECONDS = 120

Work = Callable[[JournalReader], object]  # it must be one that can be pickled


def run_in_process(
    work: Work, path: Path, archive_dirs: Sequence[Path], most_seconds: int | None = MOST_SECONDS
) -> bytes:
    """What the work returns, as JSON. Raises Refusal."""
    command, job = [sys.executable, "-P", "-m", __name__], pickle.dumps((work, path, archive_dirs))
    try:
        done = subprocess.run(command, input=job, stdout=subprocess.PIPE, timeout=most_seconds, check=True)
    except subprocess.TimeoutExpired:
        message = f"That would take more than {MOST_SECONDS} seconds. Ask for less, or use the command."
        raise Refusal("bad_request", message, 422) from None
    answer: bytes | Refusal = pickle.loads(done.stdout)
    if isinstance(answer, Refusal):
        raise answer
    return answer


def _answer(work: Work, path: Path, archive_dirs: Sequence[Path]) -> bytes | Refusal:
    try:
        with closing(open_reader(path, archive_dirs)) as journal:
            return msgspec.json.encode(work(journal))
    except Refusal as refusal:
        return Refusal(refusal.code, refusal.message, refusal.status)
    except JournalError as error:
        return Refusal("journal_failed", f"The journal cannot be read: {error}", 503)
    except DATABASE_ERRORS as error:
        return Refusal("journal_failed", str(unusable(path, error)), 503)
    except UserError as error:
        return Refusal("bad_request", str(error), 422)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the API's process ignores it
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # with no traceback
    with suppress(PermissionError):  # the shipped unit forbids it
        os.nice(10)
    sys.stdout.buffer.write(pickle.dumps(_answer(*pickle.load(sys.stdin.buffer))))
