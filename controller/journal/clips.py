"""What a journal says of video: which moments make up a round's clip, and which clips the table has kept.

A kept file's name holds its hash and its last day, so no two collide, and deleting needs no journal.
"""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from controller.core import events
from controller.core.clock import seconds_of
from controller.core.events import ClipKept, ClipPart, ClipTimes
from controller.core.money.corrections import unknown_round
from controller.journal.acts import ActFilter, all_acts
from controller.journal.reader import JournalReader
from controller.journal.records import JournalError

FOLDER = "clips"  # in the state folder
MARGIN_SECONDS = 2  # before a round opens, and after it ends
REACH_SECONDS = 120  # from the nearest event. An untimed round or a dispute may stand still for hours
MISSING = "is missing"

_MOVES = (events.JournalRestored, events.TakenOver)
_NAME = re.compile(r"round-\d+-until-(\d{4}-\d\d-\d\d)-[0-9a-f]{16}\.mp4")


class Span(NamedTuple):
    start: float  # seconds since 1970
    end: float


class FoundPart(NamedTuple):
    span: Span
    file: Path | None = None  # None if it is on the media server

    def times(self) -> ClipTimes:
        start, end = self.span
        return ClipTimes(starts_at=events.timestamp(start), seconds=round(end - start, 3))


class RoundFootage(NamedTuple):
    wanted: list[Span]
    bets_closed_at: float  # or else the round's last moment
    kept: ClipKept | None  # the latest


def footage_of(journal: JournalReader, number: int, now: float) -> RoundFootage:
    """It needs no archive's file."""
    if journal.round(number) is None:
        raise unknown_round(number)
    kinds = tuple(kind for kind in journal.game.all_events.values() if kind.in_recall)
    moments: list[float] = []
    closed_at, end = None, now
    for record in journal.outlines_between(*journal.span_of_rounds(number, number), kinds):
        moments.append(seconds_of(record.event.at))
        if isinstance(record.event, events.BetsClosed):
            closed_at = moments[-1]
        elif isinstance(record.event, events.RoundSettled | events.RoundVoid):
            end = moments[-1] + MARGIN_SECONDS
            break
    start = moments[0] - MARGIN_SECONDS
    wanted: list[Span] = []
    for moment in sorted(moments):
        span = Span(max(start, moment - REACH_SECONDS), min(end, moment + REACH_SECONDS))
        if wanted and span.start <= wanted[-1].end:
            span = Span(wanted.pop().start, span.end)
        if span.start < span.end:  # unless the clock went back
            wanted.append(span)
    return RoundFootage(wanted, closed_at or moments[-1], next(reversed(kept_clips(journal, number)), None))


def rounds_due(journal: JournalReader) -> list[int]:
    """Finished rounds whose clips are still to be kept, oldest first."""
    query = (
        "SELECT round FROM clips_due CROSS JOIN rounds USING (round) WHERE status != 'open' ORDER BY round"
    )
    return [number for (number,) in journal.db.execute(query)]


def kept_clips(journal: JournalReader, number: int | None = None) -> list[ClipKept]:
    """Of that round, or of all. Oldest first."""
    query = "SELECT event FROM clips WHERE ?1 IS NULL OR round = ?1 ORDER BY seq"
    return [msgspec.json.decode(event, type=ClipKept) for (event,) in journal.db.execute(query, (number,))]


def file_name(number: int, keep_until: str, sha256: str) -> str:
    return f"round-{number}-until-{keep_until}-{sha256[:16]}.mp4"


def last_day_of(file: Path) -> str | None:
    """None for a file that the table did not name."""
    return match[1] if (match := _NAME.fullmatch(file.name)) else None


def has_expired(keep_until: str, now: float) -> bool:
    return keep_until < events.timestamp(now)[:10]


def path_of(folder: Path, part: ClipPart) -> Path:
    return folder / Path(part["file"]).name


def problem_with(folder: Path, part: ClipPart) -> str | None:
    """None if the file is as the journal says."""
    try:
        with path_of(folder, part).open("rb") as file:
            is_same = hashlib.file_digest(file, "sha256").hexdigest() == part["sha256"]
    except FileNotFoundError:
        return MISSING
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    return None if is_same else "has been changed"


def check_clips(journal: JournalReader, folder: Path, now: float) -> list[str]:
    """Returns remarks for an auditor. Raises JournalError if a file has changed, or has gone before its day.

    Neither a backup nor the replica holds clips, so those from before a restore or a takeover may be absent.
    """
    clips = kept_clips(journal)
    moves = all_acts(journal, ActFilter(kinds=["table", "fault"])) if clips else ()
    last_move = max((act.event.seq for act in moves if isinstance(act.event, _MOVES)), default=0)
    sound, expired, elsewhere, problems = 0, 0, [], []
    for clip in clips:
        for part in clip.parts:
            problem = problem_with(folder, part)
            if problem is None:
                sound += 1
            elif problem == MISSING and has_expired(clip.keep_until, now):
                expired += 1
            elif problem == MISSING and clip.seq < last_move:
                elsewhere.append(clip.of_round)
            else:
                problems.append(f"{path_of(folder, part)} {problem}")
    if problems:
        listed = "".join(f"\n  {problem}" for problem in problems)
        raise JournalError(
            f"the records are sound, but not every kept clip is. Put back a copy of each:{listed}"
        )
    remarks = [f"Clips: {sound} match the journal, and {expired} have expired."] if clips else []
    if elsewhere:
        remarks.append(
            f"The clips of round {', '.join(map(str, dict.fromkeys(elsewhere)))} were NOT checked: they were "
            f"kept before a restore or a takeover. Copy them into {folder} from the old machine."
        )
    return remarks
