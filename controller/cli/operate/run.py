"""`tableside run`."""

import signal
from queue import SimpleQueue

from controller.cli.app import ConfigFile, loading_code


def run(config: ConfigFile) -> None:
    """Run the table until SIGTERM or Ctrl-C. SIGHUP has it read the configuration again."""
    # Caught first, so that one in a long start waits instead of ending it. This queue is safe in a handler.
    hangups: SimpleQueue[int] = SimpleQueue()
    signal.signal(signal.SIGHUP, lambda number, _: hangups.put(number))
    with loading_code():
        from controller.cli.service import run_service  # `--help` need not wait for the web framework

    run_service(config, hangups)
