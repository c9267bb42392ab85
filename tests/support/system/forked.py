"""Runs `tableside` in a real process. It is forked from one that has imported it, which saves seconds."""

import multiprocessing
import os
import sys

from controller.cli.main import main

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [
        *(f"controller.cli.{name}" for name in ("run", "service", "spare")),
        *(f"controller.adapters.{name}" for name in ("http.server", "screens.routes", "nats.publisher")),
        "controller.tools.spare.takeover",
    ]
)


class Forked:
    """As much of `subprocess.Popen` as a table's tests use. `prepare` runs first, in the new process."""

    def __init__(self, arguments, log_path, prepare=None):
        log_path.touch()
        self._process = _forks.Process(target=_run, args=([*map(str, arguments)], log_path, prepare))
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)


def _run(arguments, log_path, prepare):
    with log_path.open("ab") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    sys.argv = ["tableside", *arguments]
    if prepare:
        prepare()
    main()
