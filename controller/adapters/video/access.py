"""Answers MediaMTX when it asks whether to let somebody in.

A viewer needs a ticket, recordings need the table's password, and nobody may do anything else.
"""

import asyncio
import hmac
import secrets
import time
from contextlib import suppress

import msgspec
from aiohttp import web

from controller.adapters.video.settings import VideoSection
from drivers.errors import ConfigError

TICKET_SECONDS = 30
MAX_QUESTION_BYTES = 4096
QUESTION_SECONDS = 5


class Question(msgspec.Struct):
    action: str
    user: str = ""
    password: str = ""
    token: str = ""


class VideoAccess:
    """A ticket is its own expiry with a signature, so a crowd's tickets take no memory."""

    def __init__(self, section: VideoSection) -> None:
        self._section, self._key = section, secrets.token_bytes(32)
        self.url = section.live
        self.pages = [web.post("/video/auth", self._answer)]

    def ticket(self) -> str:
        return self._signed(str(int(time.monotonic()) + TICKET_SECONDS))

    def _signed(self, expiry: str) -> str:
        return f"{expiry}.{hmac.digest(self._key, expiry.encode(), 'sha256').hex()}"

    async def _answer(self, request: web.Request) -> web.Response:
        with suppress(ValueError, msgspec.DecodeError, RecursionError, OSError, ConfigError):
            async with asyncio.timeout(QUESTION_SECONDS):
                body = await request.clone(client_max_size=MAX_QUESTION_BYTES).read()
            if self.allows(msgspec.json.decode(body, type=Question)):
                return web.Response(status=204)
        return web.Response(status=401)

    def allows(self, asked: Question) -> bool:
        if asked.action == "read":
            expiry = asked.token.partition(".")[0]
            return _same(asked.token, self._signed(expiry)) and time.monotonic() < int(expiry)
        if asked.action == "playback" and (password := self._section.password()):
            return asked.user == self._section.user and _same(asked.password, password)
        return False


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
