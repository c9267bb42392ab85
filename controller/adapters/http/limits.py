"""What the API allows a client. docs/limits.md lists these."""

from controller.core.refusal import Refusal

# One request
MAX_URL_BYTES = 4096
MAX_HEAD_BYTES = 16_384  # the URL and the headers
MAX_BUFFER_BYTES = 65_536  # the server itself refuses a longer head, without our words
MAX_BODY_BYTES = 2_000_000
MAX_PLAYER_BODY_BYTES = 256_000
MAX_DEPTH = 8
MAX_VALUES = 10_000  # a full batch of bets has 5,002
MAX_DISCARDED_BYTES = 256_000_000  # most clients read a refusal only once they have sent everything

# Time
BODY_SECONDS = 20.0  # to send a whole body
IDLE_SECONDS = 60.0  # to send the next request's head
UNREAD_SECONDS = 30.0  # for which a subscriber may take nothing of what is sent to it
ANSWER_SECONDS = 30.0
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
PLAYERS_READS_AT_ONCE = 8  # of the routes that take the framework's full path, or read the journal
PLAYERS_A_TURN = 128  # requests that are begun in one turn of the API's loop
PLAYERS_QUEUE_SECONDS = 2.0
MAX_TOKENS_REMEMBERED = 100_000

# The stream's frames that are kept in memory, for each kind of reader. Older ones come from the journal.
ROUNDS_KEPT = 3
MAX_FRAME_BYTES = 96_000_000

# How often
RATE_SECONDS = 60.0
MAX_FAILURES = 60  # sign-ins from one address
MAX_PLAYER_WRITES = 1200
MAX_COUNTED = 32_000  # addresses, and as many players


def try_later(code: str, message: str, status: int, seconds: int = 1) -> Refusal:
    return Refusal(code, message, status, {"Retry-After": str(seconds)})
