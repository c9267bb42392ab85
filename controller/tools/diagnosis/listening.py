"""Recognises an Angel Eye shoe by what it sends. Nothing is ever written to a port."""

import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Literal

from drivers.links.link import LinkError
from drivers.links.serial_port import SerialPort
from drivers.shoes.angeleye.frames import Framer

Sound = Literal["angeleye", "other", "silence"]


def listen_to(paths: Iterable[Path], baud: int, seconds: float) -> list[Sound | LinkError]:
    """To all of them at once, since an idle shoe is silent and somebody has to draw a card."""
    paths = list(paths)
    with ThreadPoolExecutor(max(1, len(paths))) as pool:
        return list(pool.map(lambda path: _listen(path, baud, seconds), paths))


def _listen(path: Path, baud: int, seconds: float) -> Sound | LinkError:
    framer, until = Framer(), time.monotonic() + seconds
    heard: Sound = "silence"
    try:
        with closing(SerialPort(str(path), baud)) as port:
            while time.monotonic() < until:
                port.wait()
                if data := port.read():
                    heard = "other"
                if any(framer.feed(data)):
                    return "angeleye"
    except LinkError as error:
        return error
    return heard
