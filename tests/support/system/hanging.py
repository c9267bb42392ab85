"""Makes a server hang for a while."""

import signal
from contextlib import contextmanager


@contextmanager
def stopped(server):
    """Its port still takes connections, and so does any process that it started."""
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)
