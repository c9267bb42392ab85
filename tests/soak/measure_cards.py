"""`make test-cards`: how often a card table pays a wrong hand, and how often it needs a supervisor.

The hands are the soak's, without its crashes and broken cables.
"""

import argparse
import math
import sys

from simulators.soak.house import Conditions
from simulators.soak.run import run_seeds
from simulators.soak.tally import Tally

GAMES = ("red_dog", "baccarat")
HANDS_PER_SEED = 250
# What each run plays under, and its share of the hands asked for.
RUNS = {
    "People and readers at their worst": (Conditions(faults=False), 1),
    "Untouched play, with 2% of messages spoilt": (Conditions(faults=False, untouched=True), 0.2),
    'At their worst, with confirm = "auto"': (
        Conditions(auto=True, faults=False, stops_at_a_wrong_result=False),
        0.2,
    ),
}
MAX_UNTOUCHED_SHARE = 0.01  # that may go to a supervisor


def measure(conditions, hands, first_seed, jobs):
    """Returns the tally, and what went wrong."""
    tally, problems = Tally(), []
    seeds = range(first_seed, first_seed + math.ceil(hands / HANDS_PER_SEED))
    for outcome in run_seeds(seeds, min(hands, HANDS_PER_SEED), GAMES, jobs, conditions):
        tally.add(outcome.tally)
        if outcome.violation:
            problems.append(f"{outcome.story}\nVIOLATION in seed {outcome.seed}: {outcome.violation}")
    if conditions.untouched and tally.total("supervisor") >= MAX_UNTOUCHED_SHARE * tally.total("rounds"):
        problems.append("Too many untouched hands went to a supervisor.")
    return tally, problems


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    options, failed = parser.parse_args(arguments), False
    for title, (conditions, share) in RUNS.items():
        tally, problems = measure(conditions, math.ceil(options.hands * share), options.seed, options.jobs)
        counts = [f"{name}: {count:,}" for name, count in sorted(tally.counts.items()) if shown(name)]
        print(
            f"## {title}",
            tally.score_table(),
            "\n".join(counts),
            *problems,
            sep="\n\n",
            end="\n\n",
            flush=True,
        )
        failed |= bool(problems)
    return int(failed)


def shown(name):
    return name.startswith(("silent errors", "hands ", "misreads"))


if __name__ == "__main__":
    sys.exit(main())
