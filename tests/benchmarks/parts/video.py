"""From a frame's making to a phone terminal's screen, through ffmpeg, MediaMTX and Chromium on loopback."""

import time
from collections.abc import Iterator
from statistics import median

from simulators.live import LiveTable
from simulators.video import MediaServer
from tests.benchmarks.rows import Folders, Row, timed
from tests.support.screens.browser import PHONE, UNHURRIED, Screens, chromium
from tests.support.screens.video import next_frames

SIZE, FRAMES = (1280, 720), 250


def rows(folder: Folders) -> Iterator[Row]:
    with (
        MediaServer(folder(), SIZE, drawing="drawtext=text=%{n}:fontsize=300:x=mod(8*n\\,w):y=200") as media,
        LiveTable(folder(), table=UNHURRIED, **media.sections()) as table,
        chromium() as browser,
    ):
        terminal = Screens(browser, table, viewport=PHONE).seat("ada")
        ready = time.time()
        frames = next_frames(terminal, FRAMES)
    delays = [shown - made for made, shown in frames]
    yield timed("Video: terminal ready to its first frame", frames[0][1] - ready)
    yield timed("Video: a 720p frame's making to the terminal's screen, median", median(delays), 1)
    yield timed(f"Video: the same, worst of {FRAMES}", max(delays), 1)
