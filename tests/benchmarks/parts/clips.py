"""A supervisor fetches the clips of a short and a long round, at 2 Mbit/s. M is the same from MediaMTX."""

import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import httpx

from simulators.live import LiveTable, new_id, wait_until
from simulators.video import PATH, MediaServer
from simulators.virtual import VirtualTable
from tests.benchmarks.rows import Folders, Row, against

BETTING_SECONDS = (10, 220)
TIMINGS = {"betting_seconds": 3600, "result_seconds": 0}
CAMERA = (
    "-f lavfi -i testsrc2=size=640x360:rate=25,noise=alls=30:allf=t -t 1 -preset ultrafast"
    " -b:v 2M -minrate 2M -maxrate 2M -bufsize 500k"
)


def rows(folder: Folders) -> Iterator[Row]:
    media, home = MediaServer(folder()), folder()
    with VirtualTable(home, table=TIMINGS) as played:
        played.clock.epoch = time.time() - 3600
        began = played.clock.time() - 5
        played.open()
        for seconds in BETTING_SECONDS:
            played.wait_for("betting")
            played.wait(seconds)
            played.spin("17")
        _record(media, began, played.clock.time() + 5 - began)
    with media, LiveTable(home, table=TIMINGS, **media.sections()) as table:
        media.kill_camera()
        for number in range(1, len(BETTING_SECONDS) + 1):
            yield from _round_rows(table, media, number)


def _record(media: MediaServer, start: float, seconds: float) -> None:
    """Leaves a recording as if MediaMTX had made it, so that nobody waits for the rounds."""
    (folder := media.folder / "recordings" / PATH).mkdir(parents=True)
    ffmpeg, second = ["ffmpeg", "-nostdin", "-v", "error"], str(media.folder / "second.mp4")
    subprocess.run([*ffmpeg, *CAMERA.split(), second], check=True)
    looped = (
        f"-stream_loop {seconds:.0f} -i {second} -c copy -movflags frag_keyframe+empty_moov+default_base_moof"
    )
    subprocess.run([*ffmpeg, *looped.split(), folder / f"{start:.0f}-000000.mp4"], check=True)


def _round_rows(table: LiveTable, media: MediaServer, number: int) -> Iterator[Row]:
    route = f"/v1/rounds/{number}/video"
    (part,) = table.get(f"{route}/parts")["parts"]
    query = {"path": PATH, "start": part["starts_at"], "duration": part["seconds"], "format": "mp4"}
    direct = partial(
        table.http.get, f"{media.recordings}/get", params=query, auth=("tableside", media.password)
    )
    through = partial(table.request, "supervisor", "GET", route)
    what = f"A clip of {part['seconds']:.0f} s and {len(through().content) / 2**20:.0f} MB"
    floor = _seconds(direct)
    yield against(f"{what}, from the media server", _seconds(through), floor, "M", 4)
    table.post(
        "supervisor", f"/v1/rounds/{number}/corrections", id=new_id(), result=None, reason="to keep it"
    )
    wait_until(lambda: table.get(f"{route}/parts")["keep_until"], "the clip to be kept")
    yield against("The same once it is kept, with its hash checked", _seconds(through), floor, "M", 4)


def _seconds(fetch: Callable[[], httpx.Response]) -> float:
    times = []
    for _ in range(5):
        started = time.perf_counter()
        fetch().raise_for_status()
        times.append(time.perf_counter() - started)
    return median(times)
