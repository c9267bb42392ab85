"""Saves where the tests have got to, so that a start need not read the whole journal."""

import hashlib
from pathlib import Path

from pydantic import TypeAdapter

from controller.games.roulette.bias.history import WheelHistory
from drivers.safe_files import (
    replace_file,
)

FILE_NAME = "wheel-health.checkpoint"
FORMAT = b"3"  # raise it with any change to the tests, and old checkpoints are passed over

_HISTORY = TypeAdapter(WheelHistory)


def save(state_dir: Path, history: WheelHistory) -> None:
    body = _HISTORY.dump_json(history)
    replace_file(state_dir / FILE_NAME, _digest(body) + b"\n" + body)


def load(state_dir: Path) -> WheelHistory | None:
    try:
        digest, _, body = (state_dir / FILE_NAME).read_bytes().partition(b"\n")
        return _HISTORY.validate_json(body) if digest == _digest(body) else None
    except (OSError, ValueError):
        return None


def _digest(body: bytes) -> bytes:
    return hashlib.sha256(FORMAT + body).hexdigest().encode()
