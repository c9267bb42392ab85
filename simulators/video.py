"""A real MediaMTX on loopback, run from the shipped configuration, and a camera that films the time.

The top of each frame is a bar of black and white cells: the milliseconds since 1970, lowest bit first.
"""

import contextlib
import re
import secrets
import shutil
import socket
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from drivers.errors import UserError
from simulators.live import free_ports, wait_until

PROGRAMS = ("mediamtx", "ffmpeg")
SHIPPED = Path(__file__).with_name("mediamtx.yml")
PATH = "roulette-1"
CELLS, BAR_HEIGHT, FRAMES_A_SECOND = 48, 8, 25


class MediaServer:
    """Runs for the length of a `with` block. Give its `sections` to a table, which it asks who may come in.

    `drawing` is a chain of ffmpeg filters that draws on the picture, below the bar.
    """

    def __init__(self, folder: Path, size: tuple[int, int] = (384, 216), drawing: str = "null") -> None:
        if missing := [program for program in PROGRAMS if not shutil.which(program)]:
            raise UserError(f"video needs {' and '.join(PROGRAMS)}: install {' and '.join(missing)}.")
        self.folder, self._size, self._drawing = folder.absolute(), size, drawing
        self._api, self._playback, self._whep, self._media, self._feed = (
            f"127.0.0.1:{port}" for port in free_ports(5)
        )
        self.password = secrets.token_urlsafe(24)
        self.live, self.recordings = f"http://{self._whep}/{PATH}/whep", f"http://{self._playback}"
        self._parts = contextlib.ExitStack()

    def sections(self, **video: Any) -> dict[str, Any]:
        """The `[api]` and `[video]` of the table that this server belongs to."""
        ours = {"live": self.live, "recordings": self.recordings, "path": PATH}
        password = {"password_file": str(self.folder / "password")}
        return {"api": {"listen": self._api}, "video": ours | password | video}

    def __enter__(self) -> Self:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "password").write_text(self.password)
        (self.folder / "mediamtx.yml").write_text(self._configuration())
        with contextlib.ExitStack() as parts:
            self.start_camera()
            parts.callback(self.kill_camera)
            parts.callback(self.kill)
            self.start()
            self._parts = parts.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    def _configuration(self) -> str:
        """Only addresses differ from the shipped file."""
        text = SHIPPED.read_text()
        for key, value in {
            "source": f"udp+mpegts://{self._feed}",
            "authHTTPAddress": f"http://{self._api}/video/auth",
            "playbackAddress": self._playback,
            "webrtcAddress": self._whep,
            "webrtcLocalUDPAddress": self._media,
            "webrtcLocalTCPAddress": self._media,
            "webrtcAdditionalHosts": "[127.0.0.1]",
        }.items():
            text, count = re.subn(rf"(?m)^( *{key}): .*", rf"\1: {value}", text)
            if count != 1:
                raise UserError(f"{SHIPPED} should set {key} once.")
        return text

    def start(self) -> None:
        self.process = self._run("mediamtx", "mediamtx.yml")
        wait_until(self._listens, "MediaMTX to start")

    def _listens(self) -> bool:
        if self.process.poll() is not None:
            raise UserError(f"MediaMTX has stopped:\n{(self.folder / 'mediamtx.log').read_text()}")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", int(self._whep.partition(":")[2]))) == 0

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def start_camera(self) -> None:
        width, height = self._size
        picture = (
            f"color=size={CELLS}x2:rate={FRAMES_A_SECOND},format=gray,realtime,settb=1/1000,setpts=RTCTIME/1000,"
            "geq='255*mod(floor(round(T*1000)/pow(2,X)),2)',setpts=PTS-STARTPTS,"
            f"scale={width}:{BAR_HEIGHT}:flags=neighbor,format=yuv420p,pad={width}:{height}:color=0x14513a"
        )
        encoding = f"-c:v libx264 -preset ultrafast -tune zerolatency -threads 1 -g {FRAMES_A_SECOND}"
        self.camera = self._run(
            *("ffmpeg", "-v", "warning", "-filter_complex", f"{picture},{self._drawing}"),
            *f"{encoding} -fps_mode passthrough -enc_time_base 1/1000".split(),
            *f"-f mpegts -omit_video_pes_length 0 -flush_packets 1 udp://{self._feed}?pkt_size=1316".split(),
        )

    def kill_camera(self) -> None:
        self.camera.kill()
        self.camera.wait()

    def _run(self, *command: str) -> subprocess.Popen[bytes]:
        with (self.folder / f"{command[0]}.log").open("ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )


def time_in_bar(cells: Sequence[int]) -> float:
    """Seconds since 1970, from the brightness of each cell, 0 to 255."""
    return sum(1 << bit for bit, brightness in enumerate(cells) if brightness > 127) / 1000


def times_in_clip(clip: Path) -> list[float]:
    """When each of its frames was made."""
    bar = f"crop=iw:2:0:{BAR_HEIGHT // 2 - 1},format=gray,scale={CELLS}:1:flags=area"
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        str(clip),
        "-vf",
        bar,
        "-fps_mode",
        "passthrough",
        "-f",
        "rawvideo",
    ]
    cells = subprocess.run([*command, "-"], stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
    return [time_in_bar(cells[start : start + CELLS]) for start in range(0, len(cells), CELLS)]
