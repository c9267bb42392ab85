"""Counts what the journal records, once it is on disk."""

from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter

from controller.journal.records import Record
from controller.monitoring.codes import FAULTS, NO_SPIN_REASONS, NOTICES, codes_for

_CARD_USES = {
    "card": "dealt",
    "card_burnt": "burnt",
    "card_discarded": "discarded",
    "card_refused": "refused",
}


class PlayCounters:
    def __init__(self, registry: CollectorRegistry, game: str, driver: str) -> None:
        def counter(name: str, meaning: str, label: str = "", values: Iterable[str] = ()) -> Counter:
            made = Counter(f"tableside_{name}", meaning, [label] if label else [], registry=registry)
            for value in values:
                made.labels(value)
            return made

        faults = codes_for(FAULTS, game, driver)
        # A fault that finds the table closed, or locked already, is written down as a notice.
        notices = [*codes_for(NOTICES, game, driver), *faults]
        self._rounds = counter("rounds", "Rounds ended.", "status", ("settled", "void"))
        self._corrections = counter("corrections", "Results that a supervisor corrected.")
        self._bets = counter("bets", "Bets.", "status", ("accepted", "withdrawn"))
        self._faults = counter("faults", "Faults that locked the table.", "code", faults)
        self._notices = counter("notices", "Warnings that did not stop play.", "code", notices)
        self._no_spins = counter("no_spins", "Spins that did not count.", "reason", NO_SPIN_REASONS)
        self._manual = counter("manual_entries", "Cards and pockets that a supervisor typed in.")
        self._cards = counter("cards", "Cards drawn from the shoe.", "use", _CARD_USES.values())
        self._misreads = counter("misreads", "Scans in a hand that were no card.")
        self._double_scans = counter("double_scans", "Scans that repeated the card before.")
        self._shuffles = counter("shuffles", "Shuffles confirmed.")

    def count(self, records: list[Record]) -> None:
        for event in (record.event for record in records):
            match event["type"]:
                case "round_settled" | "round_void" as kind:
                    self._rounds.labels(kind.removeprefix("round_")).inc()
                case "round_corrected":
                    self._corrections.inc()
                case "bets_accepted":
                    self._bets.labels("accepted").inc(event["count"])
                case "bet_withdrawn":
                    self._bets.labels("withdrawn").inc()
                case "fault":
                    self._faults.labels(event["code"]).inc()
                case "notice":
                    self._notices.labels(event["code"]).inc()
                case "no_spin":
                    self._no_spins.labels(event["reason"]).inc()
                case "misread":
                    self._misreads.inc()
                case "double_scan":
                    self._double_scans.inc()
                case "twin_answered" if event["answer"] != "twin":
                    self._double_scans.inc()
                case "shuffled":
                    self._shuffles.inc()
                case kind if kind in _CARD_USES:
                    self._cards.labels(_CARD_USES[kind]).inc()
            if event.get("manual"):
                self._manual.inc()
