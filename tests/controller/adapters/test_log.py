import logging
import os
import sys

import pytest

from controller.adapters.log import log_event, logging_to_stderr
from controller.core.events import RoundVoid
from controller.games import GAMES


@pytest.mark.parametrize("journald", [False, True])
def test_a_reason_cannot_forge_a_line(capfd, monkeypatch, journald):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    if journald:
        stream = os.fstat(sys.stderr.fileno())
        monkeypatch.setenv("JOURNAL_STREAM", f"{stream.st_dev}:{stream.st_ino}")
    event = RoundVoid(round=3, paid=5, payouts={}, reason="x\n<3>FAULT %s {y}\x1b[2J", by="pit-1")
    with logging_to_stderr():
        log_event(GAMES["roulette"], event)
    (line,) = capfd.readouterr().err.splitlines()
    assert line.endswith(r"round 3: void, 5 given back: x\n<3>FAULT %s {y}\x1b[2J (by pit-1)")
    assert line.startswith("<4>round") == journald
