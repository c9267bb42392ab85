"""What the journal says of a table. It changes only by `apply`: live, in recovery and in `verify`."""

from functools import cache
from typing import Any

from controller.games.catalogue import rules_for
from controller.games.rules import Outcome
from controller.games.settings import HouseRules
from controller.table.book import Book
from controller.table.events import Event
from controller.table.ledger import Ledger
from controller.table.phases import RoundMachine
from controller.table.settlement import PrisonStake, by_player

RECENT_RESULTS = 20
BETWEEN_ROUNDS = frozenset({"closed", "waiting", "result", "fault"})


class TableState:
    # Plain JSON attributes that outlast a round, and so belong in a snapshot.
    LASTING: tuple[str, ...] = (
        *("journal_id", "table_id", "round", "result", "prison"),
        *("fault", "closing", "croupier", "recent", "void_reason", "just_restored"),
    )

    def __init__(self, house: HouseRules, phase: str = "closed") -> None:
        self.house = house
        self.rules = rules_for(house)
        self.machine = RoundMachine(house.game, phase)
        self.journal_id = ""
        self.table_id = ""
        self.round = 0
        self.ledger = Ledger()
        self.book = Book()
        self.prison: list[PrisonStake] = []
        self.result: Outcome | None = None
        self.void_reason: str | None = None
        self.open_choices = 0
        self.fault: dict[str, Any] | None = None
        self.just_restored = False  # and the table has not yet been locked for it
        self.closing = False
        self.croupier: str | None = None
        self.recent: list[dict[str, Any]] = []  # newest first

    @property
    def phase(self) -> str:
        return self.machine.phase

    @property
    def identity(self) -> dict[str, str]:
        """The keys of `[table]` that are fixed for a journal's life."""
        return {"id": self.table_id, "game": self.house.game, "currency": self.house.currency}

    @property
    def in_round(self) -> bool:
        return self.phase not in BETWEEN_ROUNDS

    @property
    def has_stakes(self) -> bool:
        return bool(self.ledger.balances["staked"])

    @property
    def so_far(self) -> Outcome:
        """What players know of the outcome."""
        return self.result or {}

    def apply(self, event: Event) -> None:
        self.machine.fire(event, self.house)
        if handler := getattr(self, f"_on_{event['type']}", None):
            handler(event)

    @property
    def fits_a_snapshot(self) -> bool:
        return not self.in_round or (self.phase == "betting" and not self.book.taken)

    def snapshot(self) -> dict[str, Any]:
        lasting = {name: getattr(self, name) for name in self.LASTING}
        return {
            **lasting,
            "phase": self.phase,
            "rules": self.house.model_dump(),
            "ledger": self.ledger.balances,
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.ledger = Ledger(snapshot["ledger"])
        for name in self.LASTING:
            setattr(self, name, snapshot[name])

    # The journal and the table

    def _on_journal_created(self, event: Event) -> None:
        self.journal_id = event["journal_id"]
        self.table_id = event["table"]

    def _on_journal_restored(self, event: Event) -> None:
        self.journal_id, self.just_restored = event["journal_id"], True

    def _on_configured(self, event: Event) -> None:
        self.house = HouseRules.model_validate(event["rules"])
        self.rules = rules_for(self.house)

    def _on_close_requested(self, event: Event) -> None:
        self.closing = True

    def _on_close_cancelled(self, event: Event) -> None:
        self.closing = False

    def _on_table_closed(self, event: Event) -> None:
        self._replace_prison([])
        self.ledger.move_each(event["payouts"], "house", "free")
        self.closing, self.fault = False, None

    def _on_fault(self, event: Event) -> None:
        self.fault = {key: event[key] for key in ("code", "message", "remedy", "needs_supervisor", "at")}
        self.just_restored &= event["code"] != "restored"

    def _on_resumed(self, event: Event) -> None:
        self.fault = None

    def _on_croupier_changed(self, event: Event) -> None:
        self.croupier = event["by"]

    # Players' money

    def _on_bought_in(self, event: Event) -> None:
        self.ledger.move(event["player"], event["amount"], "cage", "free")

    def _on_cashed_out(self, event: Event) -> None:
        self.ledger.move(event["player"], event["amount"], "free", "cage")

    def _on_bets_accepted(self, event: Event) -> None:
        costs: dict[str, int] = {}
        wager_for = cache(self.rules.known_wager)
        for bet in event["bets"]:
            player, stake, wager = bet["player"], bet["stake"], wager_for(bet["on"])
            self.book.add(bet["id"], player, wager, stake)
            costs[player] = costs.get(player, 0) + stake * wager.chip_count
        self.ledger.move_each(costs, "free", "staked")

    def _on_bet_withdrawn(self, event: Event) -> None:
        self.book.remove(event["bet"], event["player"], self.rules.known_wager(event["on"]))
        self.ledger.move(event["player"], event["amount"], "staked", "free")

    def _on_decisions_opened(self, event: Event) -> None:
        self.open_choices = self.book.open_choices(self.rules, self.so_far)

    def _on_decided(self, event: Event) -> None:
        self.book.choices[event["on"]][event["player"]] = event["choice"]
        self.ledger.move(event["player"], event["cost"], "free", "staked")
        self.open_choices -= 1

    # Rounds

    def _on_round_opened(self, event: Event) -> None:
        self.round = event["round"]
        self.book = Book()
        self.result = self.void_reason = None
        self.just_restored = False  # release 0.1.0 could play on without that fault

    def _on_result(self, event: Event) -> None:
        self.result = event["result"]
        self._remember(self.round, self.result)

    def _on_round_settled(self, event: Event) -> None:
        self.ledger.move_each(self.ledger.balances["staked"], "staked", "house")
        self.ledger.move_each(event["payouts"], "house", "free")
        self.ledger.move_each(by_player(event["freed"]), "house", "free")
        judged = event["freed"] or event["forfeited"]
        self._replace_prison([*([] if judged else self.prison), *event["imprisoned"]])

    def _on_round_void(self, event: Event) -> None:
        self.ledger.move_each(event["payouts"], "staked", "free")
        self.void_reason = event["reason"]

    def _on_round_corrected(self, event: Event) -> None:
        self.ledger.move_each(event["reversed"], "free", "house")
        self.ledger.move_each(event["payouts"], "house", "free")
        self._replace_prison(event["prison"])
        self._remember(event["round"], event["result"])
        if event["round"] == self.round:
            self.result = event["result"]
            self.void_reason = None if self.result else event["reason"]

    def _replace_prison(self, prison: list[PrisonStake]) -> None:
        self.ledger.move_each(by_player(self.prison), "prison", "house")
        self.ledger.move_each(by_player(prison), "house", "prison")
        self.prison = prison

    def _remember(self, number: int, result: Outcome | None) -> None:
        entries = [entry for entry in self.recent if entry["round"] != number]
        if result:
            entries.append({"round": number, **result})
        self.recent = sorted(entries, key=lambda entry: -entry["round"])[:RECENT_RESULTS]
