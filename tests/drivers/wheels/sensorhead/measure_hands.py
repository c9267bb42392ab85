"""Prints what the table pays when wheel and people are at their worst.

Exits with 1 on a wrong result under default settings, unless both sources were wrong in the same way, and
if untouched play is slower or needs a supervisor more often than the manual says.

A result is wrong unless it is the pocket in which a valid ball first came to rest. One ball in twenty is
invalid. The croupier names the first resting place after 2 s, but in 100 spins taps a wrong number once, is
slow three times, and tries to call the number off twice. A supervisor settles each dispute from the truth.
A croupier who looks only after the ball was moved is not simulated.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from statistics import median, quantiles

from tests.support.devices.table_trials import TROUBLES, Outcome, Trials, play

# The title, the share of the spins, the noise and the troubles.
ROWS = (
    ("untouched", 0.15, 0.0, ()),
    ("untouched", 0.15, 0.02, ()),
    ("untouched", 0.05, 0.05, ()),
    *((trouble, 0.05, noise, (trouble,)) for trouble in TROUBLES for noise in (0.0, 0.02)),
    ("several at once", 0.10, 0.02, TROUBLES),
    ("several at once", 0.05, 0.05, TROUBLES),
)
SPINS_IN_A_JOB = 500
MOST_SUPERVISED, MOST_SECONDS = 0.01, 3.0


def both_wrong(outcome: Outcome) -> bool:
    """The croupier tapped the very number that the sensors had misread."""
    return outcome.croupier.manner == "slips" and outcome.paid == outcome.croupier.pocket


def wrong(outcomes: list[Outcome]) -> list[Outcome]:
    return [each for each in outcomes if each.wrong and not both_wrong(each)]


def supervised(outcomes: list[Outcome]) -> float:
    return sum(each.supervised for each in outcomes) / len(outcomes)


def careful(outcomes: list[Outcome]) -> list[Outcome]:
    return [each for each in outcomes if each.croupier.manner == "careful" and not each.truth.mishap]


def delays(outcomes: list[Outcome]) -> list[float]:
    """From rest to result, with a careful croupier and no supervisor."""
    return [
        each.paid_at - each.truth.rests_at for each in careful(outcomes) if each.paid and not each.supervised
    ]


def print_row(title: str, noise: str, trials: Trials) -> None:
    def cells(outcomes: list[Outcome]) -> tuple[str, str]:
        seconds = delays(outcomes)
        spread = f"{median(seconds):.1f}, {quantiles(seconds, n=20)[-1]:.1f}" if len(seconds) > 20 else ""
        return f"{supervised(outcomes):.1%}", spread

    default, auto = trials.default, trials.auto
    counts = (len(default), len(wrong(default)), sum(map(both_wrong, default)))
    auto_wrong = f"{sum(each.wrong for each in auto):,}"
    row = (title, noise, *(f"{count:,}" for count in counts), *cells(default), auto_wrong, *cells(auto))
    print(f"| {' | '.join(row)} |", flush=True)


def joined(parts: list[Trials]) -> Trials:
    return Trials([o for part in parts for o in part.default], [o for part in parts for o in part.auto])


def measure(spins: int, seed: int, jobs: int) -> bool:
    print(
        "| Play | Noise | Spins | Wrong | Both wrong alike | Supervisor | Seconds "
        '| `"auto"`: wrong | Supervisor | Seconds |\n' + "|---" * 10 + "|"
    )
    rows = []
    with ProcessPoolExecutor(jobs) as pool:
        started = []
        for row, (_, share, noise, troubles) in enumerate(ROWS):
            count = max(1, round(spins * share))
            sizes = [min(SPINS_IN_A_JOB, count - done) for done in range(0, count, SPINS_IN_A_JOB)]
            first_seed = (seed * 100 + row) * 100_000
            started.append(
                [pool.submit(play, n, noise, troubles, first_seed + i) for i, n in enumerate(sizes)]
            )
        for (title, _, noise, _), parts in zip(ROWS, started, strict=True):
            rows.append(joined([part.result() for part in parts]))
            print_row(title, f"{noise:.0%}", rows[-1])
    everything, untouched = joined(rows), joined(rows[:2])
    print_row("all", "", everything)
    share, seconds = supervised(careful(untouched.default)), median(delays(untouched.default))
    print(
        f"\nUntouched at up to 2% noise, with a careful croupier: {share:.2%} went to a supervisor, and the "
        f'median from rest to result was {seconds:.1f} s. With "auto": '
        f"{supervised(careful(untouched.auto)):.2%} and {median(delays(untouched.auto)):.1f} s."
    )
    for (title, _, noise, _), trials in zip(ROWS, rows, strict=True):
        for outcome in wrong(trials.default):
            print(f"Wrong, {title} at {noise:.0%} noise: {outcome}")
    return not wrong(everything.default) and share < MOST_SUPERVISED and seconds <= MOST_SECONDS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spins", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="the figures do not depend on it")
    options = parser.parse_args()
    sys.exit(not measure(options.spins, options.seed, options.jobs))
