"""Finds a round's clip: on the table's disk if it was kept and is unchanged, or else on the media server."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from controller.adapters.video.mediamtx import Recordings
from controller.adapters.video.settings import VideoSection
from controller.core.clock import seconds_of
from controller.journal import clips
from controller.journal.clips import FoundPart, RoundFootage, Span

log = logging.getLogger(__name__)

MAX_PARTS = 20
SHORTEST_SECONDS = 0.2  # less may hold no frame
CHUNK_BYTES = 2**20


class ClipSource:
    def __init__(self, section: VideoSection | None, state_dir: Path) -> None:
        self._folder = state_dir / clips.FOLDER
        self._recordings = Recordings(section) if section and section.recordings else None

    async def parts(self, footage: RoundFootage) -> list[FoundPart]:
        """A clip has one part, unless the recording broke off or the round stood still."""
        if kept := await asyncio.to_thread(self._kept_parts, footage):
            return kept
        found: list[Span] = []
        if self._recordings:
            for wanted in footage.wanted[-MAX_PARTS:]:
                found += await self._recordings.recorded(wanted)
        return [FoundPart(span) for span in found if span.end - span.start >= SHORTEST_SECONDS][-MAX_PARTS:]

    def _kept_parts(self, footage: RoundFootage) -> list[FoundPart]:
        found = []
        for part in footage.kept.parts if footage.kept else ():
            start, file = seconds_of(part["starts_at"]), clips.path_of(self._folder, part)
            if problem := clips.problem_with(self._folder, part):
                log.info("%s %s, so the media server is asked instead.", file, problem)
                return []
            found.append(FoundPart(Span(start, start + part["seconds"]), file))
        return found

    async def read(self, part: FoundPart) -> AsyncGenerator[bytes, None]:
        if part.file:
            with part.file.open("rb") as file:
                while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
                    yield chunk
        elif self._recordings:
            async with aclosing(self._recordings.read(part.span)) as chunks:
                async for chunk in chunks:
                    yield chunk
