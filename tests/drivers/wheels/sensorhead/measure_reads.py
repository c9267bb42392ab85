"""Prints how often each reader reads the same untouched spins. Exits with 1 if today's was ever wrong.

A fifth of the spins are invalid. Noise is the share each of lost, false and doubled pulses and corrupt lines.
The second model shares no code with the simulator: its pulses jitter, and its losses come in bursts.
"""

import argparse
import sys
from unittest.mock import patch

from drivers.wheels.sensorhead import decoder
from drivers.wheels.sensorhead.first_reader import FirstReader
from tests.support.devices.sensorhead import measure, rough_spins, simulated_spins


class LiveFirstReader(FirstReader):
    seems_at_rest = False  # the decoder asks, and reader 1 names no likely pocket


def compare(spins: int, seed: int) -> int:
    wrong = 0
    for noise in (0.0, 0.02, 0.05):
        for name, model in (("simulator", simulated_spins), ("second model", rough_spins)):
            trials = list(model(spins, noise, seed))
            today = measure(trials)
            with patch.object(decoder, "Reader", LiveFirstReader):
                first = measure(trials)
            wrong += today.wrong_pockets + today.results_from_invalid
            print(
                f"{name}, noise {noise}: of {today.valid} valid spins, "
                f"reader 1 read {first.read} ({first.read / first.valid:.2%}) "
                f"and today's {today.read} ({today.read / today.valid:.2%}); "
                f"{today.wrong_pockets} wrong pockets, {today.results_from_invalid} from invalid spins",
                flush=True,
            )
    return wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spins", type=int, default=10_000, help="for each row")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sys.exit(bool(compare(options.spins, options.seed)))
