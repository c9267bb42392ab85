"""A client of MediaMTX's playback server. No message repeats what the server said."""

import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Annotated, NamedTuple

import aiohttp
import msgspec

from controller.adapters.video.settings import VideoSection
from controller.core.refusal import Refusal
from controller.journal.clips import Span
from drivers.errors import ConfigError

LIST_SECONDS = 5
SILENT_SECONDS = 30  # within a clip
STALE_SECONDS = 3  # a recording that ended longer ago has stopped
LOOK_BACK_SECONDS = 15
MAX_LIST_BYTES = 1_000_000

_CAUSES = {
    400: "has recorded nothing under video.path",
    401: "refuses video.user with the password in video.password_file",
}


class _Recording(msgspec.Struct):
    start: Annotated[datetime, msgspec.Meta(tz=True)]
    duration: float


class RecorderStatus(NamedTuple):
    is_recording: bool
    seconds_ahead: float  # of this machine's clock, to within a second


def _unavailable(cause: str) -> Refusal:
    return Refusal("video_unavailable", f"The media server {cause}.", 503)


class Recordings:
    """Each call raises Refusal if the server fails."""

    def __init__(self, section: VideoSection) -> None:
        self._section = section

    async def status(self) -> RecorderStatus:
        spans, servers_time = await self._list(start=_stamp(time.time() - LOOK_BACK_SECONDS))
        is_recording = any(span.end > servers_time - STALE_SECONDS for span in spans)
        return RecorderStatus(is_recording, servers_time + 0.5 - time.time())  # HTTP's date is rounded down

    async def recorded(self, wanted: Span) -> list[Span]:
        """The stretches of that time that were recorded without a break."""
        spans, _ = await self._list(start=_stamp(wanted.start), end=_stamp(wanted.end))
        return [Span(max(span.start, wanted.start), min(span.end, wanted.end)) for span in spans]

    async def read(self, span: Span) -> AsyncGenerator[bytes, None]:
        """An MP4 file, whose first frame is at the span's start."""
        query = {"start": _stamp(span.start), "duration": f"{span.end - span.start:.3f}", "format": "mp4"}
        patience = aiohttp.ClientTimeout(connect=LIST_SECONDS, sock_read=SILENT_SECONDS)
        async with self._get("get", query, patience) as reply:
            if reply.status == 404 or reply.content_type != "video/mp4":
                raise _unavailable("has no clip of that time")
            async for chunk in reply.content.iter_any():
                yield chunk

    async def _list(self, **query: str) -> tuple[list[Span], float]:
        """Also returns the server's time."""
        async with self._get("list", query, aiohttp.ClientTimeout(LIST_SECONDS)) as reply:
            body = b""
            while chunk := await reply.content.read(MAX_LIST_BYTES - len(body)):
                body += chunk
        try:
            found = [] if reply.status == 404 else msgspec.json.decode(body, type=list[_Recording])
            servers_time = parsedate_to_datetime(reply.headers.get("Date", "")).timestamp()
        except (msgspec.DecodeError, ValueError):
            raise _unavailable("at video.recordings is not MediaMTX's playback server") from None
        starts = [(each.start.timestamp(), each.duration) for each in found]
        return [Span(start, start + seconds) for start, seconds in starts], servers_time

    @asynccontextmanager
    async def _get(
        self, route: str, query: dict[str, str], patience: aiohttp.ClientTimeout
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Gives a reply with the status 200, or 404, which says that nothing was recorded then."""
        section = self._section
        try:
            password = section.password()
            async with aiohttp.request(
                "GET",
                f"{section.recordings}/{route}",
                params={"path": section.path or "", **query},
                headers={"Authorization": aiohttp.encode_basic_auth(section.user, password)}
                if password
                else {},
                timeout=patience,
                allow_redirects=False,
            ) as reply:
                if reply.status not in (200, 404):
                    raise _unavailable(_CAUSES.get(reply.status, f"answers with the status {reply.status}"))
                yield reply
        except ConfigError as error:
            raise _unavailable(f"cannot be asked: {str(error).removesuffix('.')}") from None
        except (aiohttp.ClientError, TimeoutError):
            raise _unavailable(f"does not answer at {section.recordings}") from None


def _stamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
