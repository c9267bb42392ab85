"""Prints the manual's figures for hands on the wheel. Exits with 1 if any pocket was wrong."""

import argparse
import sys
from collections import Counter
from statistics import quantiles

from tests.support.hands import Tally, rough_hands, simulated_hands, tally

MODELS = {"simulator": simulated_hands, "second model": rough_hands}
SHARES = {0.0: 0.4, 0.02: 0.3, 0.05: 0.3}  # of the spins, by noise
OUTCOMES = ("right", "none", "wrong")


def with_hands(spins: int, seed: int) -> int:
    by_action: Counter[tuple[str, str]] = Counter()
    for noise, share in SHARES.items():
        for name, model in MODELS.items():
            sums = tally(model(round(spins * share / len(MODELS)), noise, seed))
            by_action += sums.counts
            totals = ", ".join(f"{sums.total(outcome)} {outcome}" for outcome in OUTCOMES)
            print(
                f"{name}, noise {noise}: {totals}; {_likely(sums)}",
                flush=True,
            )
            for trial in sums.wrong:
                print(f"  wrong: {trial.action}, at rest in {trial.pocket}")
    for action in sorted({action for action, _ in by_action}):
        print(f"{action}:", ", ".join(f"{by_action[action, outcome]} {outcome}" for outcome in OUTCOMES))
    return sum(count for (_, outcome), count in by_action.items() if outcome == "wrong")


def untouched(spins: int, seed: int) -> int:
    wrong = 0
    for noise in SHARES:
        for name, model in MODELS.items():
            sums = tally(model(spins, noise, seed, touched=False))
            wrong += sums.total("wrong")
            print(
                f"{name}, noise {noise}: likely {_spread(sums.to_likely)}; landed {_spread(sums.to_landed)}; "
                f"{_likely(sums)}",
                flush=True,
            )
    return wrong


def _likely(sums: Tally) -> str:
    return f"{sums.likely[False]} of {sums.likely.total()} likely pockets wrong"


def _spread(seconds: list[float]) -> str:
    cuts = quantiles(seconds, n=20)
    return f"median {cuts[9]:.1f} s, 95% {cuts[18]:.1f} s, worst {max(seconds):.1f} s"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spins", type=int, default=100_000, help="in all, or for each row with --untouched")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--untouched", action="store_true", help="time untouched spins from the ball's rest")
    options = parser.parse_args()
    sys.exit(bool((untouched if options.untouched else with_hands)(options.spins, options.seed)))
