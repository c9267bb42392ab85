"""What talking to the table and talking to the wallet share."""

import logging
from typing import Any

import aiohttp
from yarl import URL

from controller.bridge.peers.retry import NoAnswer, NotSent
from controller.bridge.settings import Peer
from controller.runtime.throttle import Throttle

log = logging.getLogger(__name__)

MAX_REPLY_BYTES = 32_000_000
IDLE_SECONDS = 4  # below any usual server's, so that we seldom send into a connection that it is closing


def connect(peer: Peer, at_once: int) -> aiohttp.ClientSession:
    """An `at_once` of 0 is no limit."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=at_once, ssl=peer.tls(), keepalive_timeout=IDLE_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        skip_auto_headers=["Accept-Encoding"],
        auto_decompress=False,
    )


async def exchange(
    http: aiohttp.ClientSession, method: str, address: str, seconds: float, **options: Any
) -> tuple[int, bytes]:
    """The reply's status and body. The address goes out exactly as it is spelt."""
    timeout = aiohttp.ClientTimeout(total=seconds)
    try:
        async with http.request(
            method, URL(address, encoded=True), timeout=timeout, allow_redirects=False, **options
        ) as reply:
            body = bytearray()
            async for chunk in reply.content.iter_any():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise NoAnswer(f"its reply is longer than {MAX_REPLY_BYTES:,} bytes")
            return reply.status, bytes(body)
    except TimeoutError:
        raise NoAnswer(f"it did not answer within {seconds:.3g} s") from None
    except aiohttp.ClientConnectorError as error:
        raise NotSent(str(error)) from None
    except (aiohttp.ClientError, OSError) as error:
        raise NoAnswer(str(error) or type(error).__name__) from None


class PeerStatus:
    """Tracks whether a peer answers. An outage is logged at most once a minute."""

    QUIET_SECONDS = 60

    def __init__(self, name: str) -> None:
        self.up = False  # the last call that ended had an answer
        self._name = name
        self._warned = False  # of the present silence
        self._warnings = Throttle(self.QUIET_SECONDS)

    def heard(self) -> None:
        if self._warned:
            log.info("%s answers again.", self._name)
        self.up, self._warned = True, False

    def missed(self, why: NoAnswer) -> None:
        self.up = False
        if self._warnings.is_due():
            self._warned = True
            log.warning(
                "%s gave no answer that can be used: %s. The call will be sent again.", self._name, why
            )
