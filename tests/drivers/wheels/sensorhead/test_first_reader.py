"""A record is judged by the reader of its day. Releases 0.1.0 and 0.2.0 wrote these from simulated spins."""

import json
from pathlib import Path

import pytest

from controller.games.roulette.spin import SpinJudge, ValidSpin
from drivers.readings import Landed, Lost
from drivers.wheels.sensorhead import SensorheadSettings
from tests.support.devices.sensorhead import WHEEL

RECORDS, SECOND_RECORDS = (
    [json.loads(line) for line in (Path(__file__).parent / f"reader-{n}.jsonl").read_text().splitlines()]
    for n in (1, 2)
)


@pytest.mark.parametrize("record", RECORDS + SECOND_RECORDS)
def test_old_evidence_gives_the_verdict_of_its_day_even_a_wrong_one(record):
    readings = SensorheadSettings.reread(record["evidence"], WHEEL)
    (verdict,) = filter(None, map(SpinJudge(3).read, readings))
    assert (verdict.pocket if isinstance(verdict, ValidSpin) else verdict.reason) == record["verdict"]
    assert verdict.evidence == record["evidence"]


@pytest.mark.parametrize("record", [record for record in RECORDS if record["verdict"] in WHEEL])
def test_a_second_look_keeps_the_right_pockets_and_refuses_the_wrong(record):
    ending = SensorheadSettings.second_look(record["evidence"], WHEEL)[-1]
    if record["verdict"] == record["first_rest"]:
        assert isinstance(ending, Landed) and ending.pocket == record["verdict"]
    else:
        assert isinstance(ending, Lost)


@pytest.mark.parametrize("read", [SensorheadSettings.reread, SensorheadSettings.second_look])
def test_evidence_from_an_unknown_reader_is_refused_by_name(read):
    with pytest.raises(ValueError, match="from reader 4, and this release has only readers 1 to 3"):
        read(RECORDS[0]["evidence"] | {"reader": 4}, WHEEL)
