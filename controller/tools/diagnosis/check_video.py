"""Whether the camera is being recorded, by a clock that agrees with the table's, and its clips kept."""

import asyncio
from collections.abc import Iterator
from contextlib import closing, suppress

from controller.core.refusal import Refusal
from controller.journal.clips import rounds_due
from controller.journal.reader import open_reader
from controller.journal.records import JournalError
from controller.tools.diagnosis.finding import Finding, fail, ok, warn
from controller.tools.diagnosis.installation import Installation

MAX_SECONDS_APART = 1.5


def check_video(installation: Installation) -> Iterator[Finding]:
    config = installation.config
    if config.video is None or config.video.recordings is None:
        return
    from controller.adapters.video.mediamtx import Recordings  # which loads the web framework

    unit = f"tableside-video@{installation.config_path.stem}"
    try:
        status = asyncio.run(Recordings(config.video).status())
    except Refusal as refusal:
        if installation.running:
            yield fail(
                "video", _as_finding(refusal), f"Check [video], and read `journalctl -u {unit} -n 30`."
            )
        else:
            remedy = "Start the table, which MediaMTX asks before it answers, and run this again."
            yield warn("video", _as_finding(refusal), remedy)
        return
    if abs(status.seconds_ahead) > MAX_SECONDS_APART:
        apart = f"{abs(status.seconds_ahead):.0f} s {'ahead' if status.seconds_ahead > 0 else 'behind'}"
        message = f"the media server's clock is {apart}, so clips show the wrong moments"
        yield fail("video", message, "Give both machines the same time server.")
    elif status.is_recording:
        yield ok("video", "the camera is being recorded, and the two clocks agree")
    else:
        remedy = f"Check the camera and the recordings' disk, and read `journalctl -u {unit} -n 30`."
        yield fail("video", "the camera is not being recorded", remedy)


def check_clips(installation: Installation) -> Iterator[Finding]:
    config = installation.config
    if not (config.video and config.video.recordings and installation.running):
        return
    with suppress(JournalError), closing(open_reader(config.journal_path)) as journal:  # others report that
        if due := rounds_due(journal):
            remedy = "If this lasts, the table's log says why."
            yield warn("clips", f"{len(due)} still to be kept, from round {due[0]} on", remedy)


def _as_finding(refusal: Refusal) -> str:
    return refusal.message[0].lower() + refusal.message[1:].removesuffix(".")
