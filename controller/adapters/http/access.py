"""Who is asking: tokens, and the short-lived tickets that stand for them on the event stream."""

import secrets
import time
from collections.abc import Callable, Sequence
from datetime import datetime

import apsw
from cachetools import TTLCache

from controller.adapters.http import limits
from controller.adapters.http.settings import User
from controller.core.actors import PLAYER, Actor, token_digest
from controller.core.events import NoticeGiven, PlayerLeft, TokensEnded
from controller.core.faults import CLOCK_SET_BACK
from controller.core.refusal import Refusal
from controller.journal.reader import JournalReader
from controller.journal.records import Record


def unauthorized() -> Refusal:
    message = "Send a known token as `Authorization: Bearer TOKEN`."
    return Refusal("unauthorized", message, 401, {"WWW-Authenticate": "Bearer"})


def unreadable_journal() -> Refusal:
    return Refusal("journal_failed", "The journal cannot be read now.", 503)


class Tokens:
    """Finds out who holds a token. Only digests are kept, never the tokens."""

    def __init__(self, users: Sequence[User], journal: JournalReader) -> None:
        self.on_new_users: Callable[[], None] = lambda: None
        self.take_users(users)
        self._journal = journal
        self._clock_offset = time.time() - time.monotonic()
        self._players: dict[str, tuple[Actor, float]] = {}  # who holds a token, and until when
        self._digests_of: dict[str, list[str]] = {}
        self._tickets: TTLCache[str, str] = TTLCache(limits.MAX_TICKETS, limits.TICKET_SECONDS)  # to digests

    def take_users(self, users: Sequence[User]) -> None:
        self._users = {user.token_sha256: (Actor(user.name, user.role), user.expires) for user in users}
        self.on_new_users()

    @staticmethod
    def digest_in(authorization: str) -> str:
        scheme, _, token = authorization.partition(" ")
        return token_digest(token.strip()) if scheme.lower() == "bearer" and token.isascii() else ""

    def holder(self, digest: str) -> Actor | None:
        if digest in self._users:
            user, expires = self._users[digest]
            if expires is None or time.time() < expires.timestamp():
                return user
            del self._users[digest]  # so that a step back of the clock cannot revive it
        player, until = self._players.get(digest) or self._look_up(digest)
        # Counting from the furthest that the clock has been ahead, a step back revives no expired token.
        self._clock_offset = max(self._clock_offset, time.time() - time.monotonic())
        return player if time.monotonic() + self._clock_offset < until else None

    def _look_up(self, digest: str) -> tuple[Actor | None, float]:
        try:
            found = self._journal.token(digest)
        except apsw.Error:
            raise unreadable_journal() from None
        if found is None:
            return None, 0
        if len(self._players) >= limits.MAX_TOKENS_REMEMBERED:
            self._players, self._digests_of = {}, {}
        name, expires_at = found
        self._players[digest] = Actor(name, PLAYER), datetime.fromisoformat(expires_at).timestamp()
        self._digests_of.setdefault(name, []).append(digest)
        return self._players[digest]

    def forget_ended(self, records: Sequence[Record]) -> None:
        """Must be given every new record first, so that an ended token's stream is sent nothing more."""
        for record in records:
            if isinstance(record.event, PlayerLeft | TokensEnded):
                for digest in self._digests_of.pop(record.event.player, ()):
                    del self._players[digest]
            elif isinstance(record.event, NoticeGiven) and record.event.code == CLOCK_SET_BACK.code:
                self._players, self._digests_of = {}, {}
                self._clock_offset = time.time() - time.monotonic()

    def issue_ticket(self, digest: str) -> str:
        if len(self._tickets) >= limits.MAX_TICKETS:
            raise limits.try_later("busy", "Too many tickets are out.", 503)
        ticket = secrets.token_urlsafe(24)
        self._tickets[ticket] = digest
        return ticket

    def digest_behind(self, ticket: str) -> str:
        return self._tickets.get(ticket, "")
