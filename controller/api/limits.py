"""What the API allows a client. docs/limits.md lists these."""

from controller.table.events import Refusal

# One request
MAX_URL_BYTES = 4096
MAX_HEAD_BYTES = 16_384  # the URL and the headers
MAX_HEADERS = 100
MAX_BODY_BYTES = 2_000_000
MAX_PLAYER_BODY_BYTES = 256_000
MAX_DEPTH = 8
MAX_VALUES = 10_000  # a full batch of bets has 5,002
MAX_RECEIVED_BYTES = 256_000_000  # most clients read a refusal only once they have sent everything

# Time
REQUEST_SECONDS = 20.0  # to send a whole request, and for a TLS handshake
IDLE_SECONDS = 60.0
UNREAD_SECONDS = 30.0  # for which a client may take nothing of what is sent to it

# All requests together
MAX_CONNECTIONS = 16_000
MAX_SPARE_CONNECTIONS = 4096
MAX_REQUESTS_A_PLAYER = 16
MAX_BODY_BYTES_A_ROLE = 32_000_000
SMALL_BODY_BYTES = 2048  # taken even when a role has used up its share
FLOOD_BYTES = 32_768
MAX_TLS_FLOODS = 64  # spare connections that sent more; each keeps large TLS buffers
MAX_DOWNLOADS = 64  # each holds a file open
# Requests that are worked on at once; the rest wait their turn. Together they fit in the table's queue.
AT_ONCE = {"platform": 1024, "player": 256, "viewer": 256, "croupier": 128, "supervisor": 128, "witness": 16}

# How often
RATE_SECONDS = 60.0
MAX_FAILURES = 60  # sign-ins from one address
MAX_PLAYER_WRITES = 1200
MAX_COUNTED = 4096  # addresses, and as many players


class OverLimit(Refusal):
    """A refusal whose reply has headers of its own."""

    def __init__(self, code: str, message: str, status: int, headers: dict[str, str]) -> None:
        super().__init__(code, message, status)
        self.headers = headers


def try_later(code: str, message: str, status: int, seconds: int = 1) -> OverLimit:
    return OverLimit(code, message, status, {"Retry-After": str(seconds)})
