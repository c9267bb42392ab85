"""Shares connections and memory among clients, so that none of them can shut out the others."""

import asyncio
import socket
from collections import Counter, OrderedDict
from contextlib import suppress
from dataclasses import dataclass

from controller.api import limits
from controller.table.events import PLAYER, Actor

_PUBLIC = (PLAYER, "viewer")  # their tokens sit on devices that anyone may touch


@dataclass(slots=True)
class Claim:
    """What one request with a known token takes up, until its handler ends."""

    actor: Actor
    body_bytes: int = 0


class Crowd:
    """A connection is spare until it shows a token, and a player's or viewer's is again between requests.

    The oldest spare one makes way for a newcomer, and the others never add up to `capacity`.
    """

    def __init__(self, capacity: int) -> None:
        self.downloads = asyncio.Semaphore(limits.MAX_DOWNLOADS)
        self._capacity = capacity
        self._spare: OrderedDict[socket.socket, None] = OrderedDict()
        self._stalled_downloads: OrderedDict[socket.socket, None] = OrderedDict()
        self._floods: OrderedDict[socket.socket, None] = OrderedDict()
        self._public: set[socket.socket] = set()
        self._trusted: set[socket.socket] = set()
        self._requests: Counter[str] = Counter()  # by player
        self._body_bytes: Counter[str] = Counter()  # by role

    def arrive(self, client: socket.socket) -> None:
        self._spare[client] = None
        if len(self._spare) > min(limits.MAX_SPARE_CONNECTIONS, self._capacity - self._in_use):
            self._drop(next(iter(self._spare)))

    def leave(self, client: socket.socket) -> None:
        self._floods.pop(client, None)
        self._unseat(client)

    def _unseat(self, client: socket.socket) -> None:
        self._spare.pop(client, None)
        self._stalled_downloads.pop(client, None)
        self._public.discard(client)
        self._trusted.discard(client)

    def rest(self, client: socket.socket) -> None:
        """Its request has been answered."""
        if client in self._public or client in self._spare:
            self._unseat(client)
            self.arrive(client)

    def note_tls_flood(self, client: socket.socket) -> None:
        if client in self._spare:
            self._floods[client] = None
            if len(self._floods) > limits.MAX_TLS_FLOODS:
                self._drop(next(iter(self._floods)))

    def stall_download(self, client: socket.socket) -> None:
        """Those who do not read may hold only half of the downloads."""
        self._stalled_downloads[client] = None
        if len(self._stalled_downloads) > limits.MAX_DOWNLOADS // 2:
            self._drop(next(iter(self._stalled_downloads)))

    def resume_download(self, client: socket.socket) -> None:
        self._stalled_downloads.pop(client, None)

    def claim(self, client: socket.socket, actor: Actor) -> Claim:
        public = actor.role in _PUBLIC
        if actor.role == PLAYER and self._requests[actor.name] >= limits.MAX_REQUESTS_A_PLAYER:
            message = f"A player may have {limits.MAX_REQUESTS_A_PLAYER} requests and streams open at once."
            raise limits.try_later("too_many_requests", message, 429)
        full = client not in self._trusted and self._in_use >= self._capacity * 15 // 16
        if full or (public and len(self._public) >= self._capacity * 3 // 4):
            message = "The table has no room for another connection. Send this again shortly."
            raise limits.try_later("too_many_connections", message, 503)
        self.leave(client)
        (self._public if public else self._trusted).add(client)
        if actor.role == PLAYER:
            self._requests[actor.name] += 1
        return Claim(actor)

    def add_body(self, claim: Claim, size: int) -> None:
        role = claim.actor.role
        large = claim.body_bytes + size > limits.SMALL_BODY_BYTES
        if large and self._body_bytes[role] + size > limits.MAX_BODY_BYTES_A_ROLE:
            raise limits.try_later("busy", "Too many large requests are open. Send this again shortly.", 503)
        self._body_bytes[role] += size
        claim.body_bytes += size

    def release(self, claim: Claim) -> None:
        actor = claim.actor
        self._body_bytes[actor.role] -= claim.body_bytes
        if actor.role == PLAYER:
            self._requests[actor.name] -= 1
            if not self._requests[actor.name]:
                del self._requests[actor.name]

    @property
    def _in_use(self) -> int:
        return len(self._public) + len(self._trusted)

    def _drop(self, client: socket.socket) -> None:
        self.leave(client)
        with suppress(OSError):
            client.shutdown(socket.SHUT_RDWR)  # the event loop closes it, even in a TLS handshake
