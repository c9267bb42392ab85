"""What the API allows a client. docs/reference/limits.md lists these."""

from controller.core.refusal import Refusal

# One request
MAX_LINE_BYTES = 8190  # the URL, or one header
MAX_HEADERS = 48
RECEIVE_BUFFER_BYTES = 16_384  # TLS keeps several buffers for each connection, as large as its largest read
MAX_BODY_BYTES = 2_000_000
MAX_PLAYER_BODY_BYTES = 256_000

# Time
BODY_SECONDS = 20.0  # to send a whole body
IDLE_SECONDS = 60.0  # to send the next request's head
UNREAD_SECONDS = 30  # for which a client may take nothing of what is sent to it
TICKET_SECONDS = 30

# All requests together
MAX_CONNECTIONS = 32_000
OWN_FILES = 256  # descriptors that connections never get: for reading the journal and the screens' files
PUBLIC_SHARE = 0.75  # of the connections, for the open requests and streams of players and viewers
MAX_REQUESTS_A_PLAYER = 16
MAX_BODY_BYTES_A_ROLE = 32_000_000
SMALL_BODY_BYTES = 2048  # taken even when a role has used up its share
MAX_TICKETS = 100_000
# Requests that wait for the table at once; the rest wait their turn. Together they fit in the table's queue.
AT_ONCE = {
    "platform": 1024,
    "player": 512,
    "croupier": 128,
    "supervisor": 128,
    "viewer": 128,
    "auditor": 64,
    "witness": 16,
}
# Reads of the journal, each on a thread. A crowd's are slower on several, which fight over the interpreter.
PLAYERS_READS_AT_ONCE, OTHERS_READS_AT_ONCE = 1, 16
REPORTS_AT_ONCE = 2
MAX_TOKENS_REMEMBERED = 100_000

# The stream's frames that are kept in memory, for each kind of reader. Older ones come from the journal.
ROUNDS_KEPT = 3
MAX_FRAME_BYTES = 96_000_000

# How often
RATE_SECONDS = 60.0
MAX_FAILURES = 60  # sign-ins from one address
MAX_PLAYER_WRITES = 1200
MAX_COUNTED = 32_000  # addresses, and as many players


def try_later(code: str, message: str, status: int, seconds: int = 1, **headers: str) -> Refusal:
    return Refusal(
        code, f"{message} Send this again shortly.", status, {"Retry-After": str(seconds), **headers}
    )
