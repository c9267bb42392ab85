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


@dataclass
class Tally:
    rounds: Counter[str] = field(default_factory=Counter)  # by game and device
    faults: Counter[tuple[str, str]] = field(default_factory=Counter)  # by kind and phase
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.rounds.update(other.rounds)
        self.faults.update(other.faults)
        self.counts.update(other.counts)

    def report(self) -> str:
        """Three Markdown tables."""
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
        return "\n\n".join(map(_table, tables))


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])], *rows[1:]]
    return "\n".join(
        f"| {' | '.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])} |" for row in rows
    )
