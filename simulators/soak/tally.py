"""What a soak has done, in counts that can be added up."""

from collections import Counter
from dataclasses import dataclass, field

PHASES = (
    "closed waiting betting no_more_bets spinning confirming dealing deciding drawing result fault".split()
)
FAULTS = (
    *("crash_before_commit", "crash_after_commit", "crash_when_idle", "sigterm"),
    *("commit_lost", "commit_in_doubt", "disk_full", "disk_low"),
    *("unplug", "silence", "noise", "stall", "clock_step", "croupier_away"),
    *("long_outage", "restore"),
)
# Only Red Dog has this phase, and a scanner is never silenced.
IMPOSSIBLE = {("silence", "drawing")}
SCORES = {
    "rounds": "Rounds",
    "void": "Void",
    "results": "Results",
    "wrong": "Wrong",
    "both wrong": "Both sources wrong alike",
    "supervisor": "To a supervisor",
}


@dataclass
class Tally:
    rounds: Counter[str] = field(default_factory=Counter)  # by game and device
    faults: Counter[tuple[str, str]] = field(default_factory=Counter)  # by kind and phase
    counts: Counter[str] = field(default_factory=Counter)
    scores: Counter[tuple[str, str]] = field(default_factory=Counter)  # by kind of table, and SCORES

    def add(self, other: "Tally") -> None:
        self.rounds.update(other.rounds)
        self.faults.update(other.faults)
        self.counts.update(other.counts)
        self.scores.update(other.scores)

    def total(self, what: str) -> int:
        return sum(count for (_, its), count in self.scores.items() if its == what)

    def _score_row(self, name: str) -> list[str]:
        share = self.scores[name, "supervisor"] / self.scores[name, "rounds"]
        return [name, *(f"{self.scores[name, what]:,}" for what in SCORES), f"{share:.2%}"]

    def score_table(self) -> str:
        names = sorted({name for name, _ in self.scores})
        return _table(
            [["Game, device, second source", *SCORES.values(), "Share"], *map(self._score_row, names)]
        )

    def report(self) -> str:
        """Four Markdown tables."""
        phases = [phase for phase in PHASES if any(self.faults[fault, phase] for fault in FAULTS)]
        grid = [
            [fault, *("-" if (fault, p) in IMPOSSIBLE else f"{self.faults[fault, p]:,}" for p in phases)]
            for fault in FAULTS
        ]
        tables = (
            [["Table", "Rounds"], *([name, f"{count:,}"] for name, count in sorted(self.rounds.items()))],
            [["What", "Count"], *([name, f"{count:,}"] for name, count in sorted(self.counts.items()))],
            [["Fault", *phases], *grid],
        )
        return "\n\n".join([*map(_table, tables), self.score_table()])


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])], *rows[1:]]
    return "\n".join(
        f"| {' | '.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])} |" for row in rows
    )
