"""Asks the media server each second whether the camera is being recorded, on a thread of its own."""

import asyncio
import logging
import math
import time
from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric

from controller.adapters.video.mediamtx import Recordings
from controller.adapters.video.settings import VideoSection
from controller.core.refusal import Refusal
from drivers.worker import Worker

log = logging.getLogger(__name__)

POLL_SECONDS = 1
BELIEVED_SECONDS = 4  # so that a server which hangs does not go on counting as one that records


class RecordingMonitor(Worker):
    """A Prometheus collector too."""

    def __init__(self, section: VideoSection) -> None:
        super().__init__("video monitor")
        self._recordings = Recordings(section)
        self._believed_until = -math.inf

    @property
    def is_recording(self) -> bool:
        return time.monotonic() < self._believed_until

    def collect(self) -> Iterator[Metric]:
        meaning = "1 while the camera's stream is being recorded."
        yield GaugeMetricFamily("tableside_video_recording", meaning, self.is_recording)

    def run(self) -> None:
        said: str | None = ""
        with asyncio.Runner() as runner:
            while not self.stopping.is_set():
                problem = runner.run(self._problem())
                self._believed_until = -math.inf if problem else time.monotonic() + BELIEVED_SECONDS
                if problem != said:
                    log.log(
                        logging.WARNING if problem else logging.INFO, "Video: %s", problem or "recording."
                    )
                    said = problem
                self.stopping.wait(POLL_SECONDS)

    async def _problem(self) -> str | None:
        try:
            status = await self._recordings.status()
        except Refusal as refusal:
            return refusal.message
        return None if status.is_recording else "The media server is not recording the camera."
