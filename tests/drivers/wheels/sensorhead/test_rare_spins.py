"""Spins that long runs found, each about one in 50,000. None may be thrown away or misread."""

import pytest

from controller.games.roulette.spin import SpinJudge
from drivers.readings import Launched, LikelyPocket
from drivers.wheels.sensorhead import SensorheadSettings
from tests.support.devices.sensorhead import WHEEL

EVERY_OTHER_ZERO_LOST = """
P2@0 Z0@173190 R0@303077 P0@1604151 Z1@1777861 Z1@3512008 R0@3686669 R1@3806641 R2@3930353 R0@4056014
R1@4186124 R2@4313430 R0@4441571 R1@4575702 R2@4712541 R0@4854102 Z0@4976157 R1@4996018 R2@5138012 R1@5435701
R2@5583974 R0@5741437 R1@5901817 R2@6056710 R0@6220401 R1@6389255 R2@6565026 R0@6740452 R1@6911139 R2@7083856
R0@7262197 R1@7445642 R2@7628926 R0@7821432 Z1@7917665 R1@8010054 R2@8200977 R0@8392784 R1@8594224 R2@8789968
R0@8989313 R1@9201394 R0@9630980 R1@9854976 R2@10085711 R0@10314107 R1@10542144 R2@10784152 Z2@10876876
R0@11025510 R1@11277252 R0@11809253 R1@12096562 R2@12392430 R2@13432001 R0@13847499 Z0@13853895 R1@14273576
R2@14739418 R2@14743486 R0@15244630 R1@15768567 Z1@16848830 R1@17420918 R2@18008339 Z0@18353050 R0@18616363
R1@19221932 R1@19243410 Z2@19861789 R2@19876121 P1@20537381 Z0@22892880 P1@23715220
"""
FOUR_OF_FIVE_PASSES_LOST = """
Z1@0 P2@1279855 Z2@1895108 Z2@2319754 R0@3112311 R1@3437887 R2@3779566 Z1@4135761 R0@4139934 R1@4510348
R2@4923057 R0@5367394 R1@5852275 Z0@5957224 Z2@6497904 R1@7517177 Z2@7784159
"""
BOUNCES_OVER_ONE_POCKET_TWICE = """
Z1@0 R1@475347 R2@971957 R0@1497283 Z0@1719472 R1@2077322 R2@2715386 R0@3363248 Z2@3444110 R1@4063351
R2@4780830 Z1@5173930 R0@5535052 R1@6280337 Z0@6908947 R2@7082456 R0@7902896 Z2@8649177 R1@8743244 R2@9585006
P1@10214870 Z1@10394636 P2@11540140 P0@12035518 P0@12145338 Z0@12145338
"""


def read(pulses, launched, until, noisy_rim):
    clock = {"launched": launched, "until": until, "noisy_rim": noisy_rim}
    evidence = {"driver": "sensorhead", "reader": 3, "offsets": {}, **clock}
    return SensorheadSettings.reread(evidence | {"pulses": " ".join(pulses.split())}, WHEEL)


@pytest.mark.parametrize(
    "spin", [(EVERY_OTHER_ZERO_LOST, 3930353, 23965220), (FOUR_OF_FIVE_PASSES_LOST, 3779566, 9135662)]
)
def test_a_good_flight_that_lost_pulses_make_look_bad_goes_to_a_supervisor(spin):
    verdict = next(filter(None, map(SpinJudge(3).read, [Launched(), *read(*spin, noisy_rim=True)])))
    assert (verdict.reason, verdict.flew_well) == ("unreadable", True)


def test_a_bouncing_ball_gives_no_likely_pocket():
    readings = read(BOUNCES_OVER_ONE_POCKET_TWICE, 971957, 13645338, noisy_rim=False)
    assert readings and not any(isinstance(reading, LikelyPocket) for reading in readings)
