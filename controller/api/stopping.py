"""Answers the requests that a stopping server no longer waits for."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from controller.api.backend import Json
from controller.service.inbox import stopping


class RefuseWhenCutShort:
    """The server cancels what outlasts its grace, such as a slow upload or a long read, and would say 500."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        begun = False

        async def send_and_note(message: Message) -> None:
            nonlocal begun
            await send(message)
            begun = True

        try:
            await self._app(scope, receive, send_and_note)
        except asyncio.CancelledError:
            if begun:
                raise  # too late for a status: the server drops the connection
            refusal = stopping()
            body = {"error": refusal.code, "message": refusal.message}
            await Json(body, refusal.status, {"Connection": "close"})(scope, receive, send)
