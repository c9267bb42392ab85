"""Keeps the fuzz targets working between fuzzing runs, and shows that their checks can fail."""

import random

import pytest

from drivers.readings import Landed, Launched
from drivers.shoes import scan
from drivers.wheels.cammegh.decoder import CammeghDecoder
from tests.support.devices.fuzz_targets import TARGETS


def run(target):
    chance = random.Random(7)
    for _ in range(25):
        TARGETS[target](chance.randbytes(chance.randrange(120)))


@pytest.mark.parametrize("target", TARGETS)
def test_random_scripts_break_no_promise(target):
    run(target)


def test_a_result_with_no_flight_is_caught(monkeypatch):
    monkeypatch.setattr(CammeghDecoder, "feed", lambda *_: [Launched(), Landed("17", {})])
    with pytest.raises(AssertionError, match=r"Landed.* after .*Launched"):
        run("cammegh")


def test_a_buffer_with_no_limit_is_caught(monkeypatch):
    monkeypatch.setattr(scan, "MAX_SCAN_CHARS", 10**9)
    with pytest.raises(AssertionError):
        TARGETS["barcode"](bytes([0, 5, 79]) + b"7" * 79 + bytes([15]))
