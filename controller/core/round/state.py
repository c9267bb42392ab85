"""What the journal says of a table. It changes only by `apply`: live, in recovery and in `verify`."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Generic, TypedDict

from controller.core import clock, events
from controller.core.events import Event, HeldStake, Outcome, StoredRules
from controller.core.faults import RESTORED
from controller.core.money.book import Book
from controller.core.money.ledger import Account, Ledger
from controller.core.money.rules import Rules, Settings
from controller.core.money.settlement import by_player
from controller.core.round.machine import BETWEEN_ROUNDS, Phase, Procedure, RoundMachine
from controller.core.settings import HouseRules

RECENT_RESULTS = 20


class Obstacle(TypedDict):
    code: str
    message: str
    remedy: str


class Fault(Obstacle):
    needs_supervisor: bool
    at: str


class TableState(Generic[Settings]):
    # Plain JSON attributes that outlast a round, and so belong in a snapshot.
    SNAPSHOT_FIELDS: ClassVar[tuple[str, ...]] = (
        *("journal_id", "table_id", "round", "result", "held", "played_on"),
        *("fault", "closing", "croupier", "recent", "void_reason", "just_restored", "users", "clock"),
        "void_cause",
    )

    def __init__(
        self,
        read_rules: Callable[[StoredRules], Rules[Settings]],
        procedure: Procedure,
        stored: StoredRules,
        phase: str,
    ) -> None:
        self._read_rules = read_rules
        self._use_rules(stored)
        self.procedure = procedure
        self.machine = RoundMachine(procedure, phase)
        self.journal_id = ""
        self.table_id = ""
        self.round = 0
        self.ledger = Ledger()
        self.book = Book()
        self.held: list[HeldStake] = []
        self.held_by_player: dict[str, list[HeldStake]] = {}
        self.result: Outcome | None = None
        self.void_reason: str | None = None
        self.void_cause = events.STAFF_DECISION  # `void_reason` as players get it, while there is one
        self.open_choices = 0
        self.fault: Fault | None = None
        self.just_restored = False  # and the table has not yet been locked for it
        self.played_on = False  # without the replica
        self.closing = False
        self.croupier: str | None = None
        self.users: list[events.UserOnRecord] = []
        self.recent: list[Outcome] = []  # newest first, each with its round
        self.clock = clock.new_clock()

    def _use_rules(self, stored: StoredRules) -> None:
        self.stored_rules = stored
        self.house = HouseRules.read(stored)
        self.rules = self._read_rules(stored)
        self.settings = self.rules.settings
        self._known_wager = cache(self.rules.known_wager)

    def rules_with_defaults(self, stored: StoredRules) -> dict[str, Any]:
        """Returns `stored` in the configuration's sections, with the default of any key that it lacks."""
        house = HouseRules.read(stored).model_dump()
        limits, settings = house.pop("limits"), self._read_rules(stored).settings.model_dump()
        return {"table": house, "limits": limits, house["game"]: settings}

    @property
    def phase(self) -> str:
        return self.machine.phase

    @property
    def identity(self) -> dict[str, str]:
        """The keys of `[table]` that are fixed for a journal's life."""
        return {"id": self.table_id, **self.house.model_dump(include={"game", "currency", "wallet"})}

    @property
    def holds_balances(self) -> bool:
        return self.house.wallet == "table"

    @property
    def in_round(self) -> bool:
        return self.phase not in BETWEEN_ROUNDS

    @property
    def has_stakes(self) -> bool:
        return bool(self.ledger.balances["staked"])

    @property
    def known_outcome(self) -> Outcome:
        """What players know of the outcome."""
        return self.result or {}

    @property
    def fits_a_snapshot(self) -> bool:
        return not self.in_round or (self.phase == Phase.BETTING and not self.book.taken)

    def snapshot(self) -> dict[str, Any]:
        lasting = {name: getattr(self, name) for name in self.SNAPSHOT_FIELDS}
        return {**lasting, "phase": self.phase, "rules": self.stored_rules, "ledger": self.ledger.balances}

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.ledger = Ledger(snapshot["ledger"])
        for name in self.SNAPSHOT_FIELDS:
            setattr(self, name, snapshot[name])
        self.held_by_player = _group_by_player(self.held)

    def apply(self, event: Event) -> None:
        """A game extends this for its own events."""
        self.machine.fire(event, self.settings)
        self._move_money(event)
        self._follow_play(event)
        clock.advance(self.clock, event)

    def _move_money(self, event: Event) -> None:
        ledger = self.ledger
        # With an operator's wallet, each stake comes from the world outside, and each payout goes back there.
        purse: Account = "free" if self.holds_balances else "cage"
        match event:
            case events.BetsAccepted():
                ledger.move_each(self.book.add_all(event.bets, self._known_wager), purse, "staked")
            case events.BetWithdrawn():
                self.book.remove(event.bet, event.player, self.rules.known_wager(event.on))
                ledger.move(event.player, event.amount, "staked", purse)
            case events.Decided():
                self.book.choices[event.on][event.player] = event.choice
                self.open_choices -= 1
                ledger.move(event.player, event.cost, purse, "staked")
            case events.BoughtIn():
                ledger.move(event.player, event.amount, "cage", "free")
            case events.CashedOut():
                ledger.move(event.player, event.amount, "free", "cage")
            case events.RoundSettled():
                ledger.move_each(ledger.balances["staked"], "staked", "house")
                ledger.move_each(event.payouts, "house", purse)
                ledger.move_each(by_player(event.freed), "house", purse)
                self._hold([*([] if event.freed or event.forfeited else self.held), *event.held])
            case events.RoundVoid():
                ledger.move_each(event.payouts, "staked", purse)
            case events.RoundCorrected():
                ledger.move_each(event.reversed, purse, "house")
                ledger.move_each(event.payouts, "house", purse)
                self._hold(event.held)
            case events.TableClosed():
                self._hold([])
                ledger.move_each(event.payouts, "house", purse)

    def _hold(self, stakes: list[HeldStake]) -> None:
        """Replaces all held stakes with these."""
        self.ledger.move_each(by_player(self.held), "held", "house")
        self.ledger.move_each(by_player(stakes), "house", "held")
        self.held, self.held_by_player = stakes, _group_by_player(stakes)

    def _follow_play(self, event: Event) -> None:
        match event:
            case events.RoundOpened():
                self.round, self.book = event.round, Book()
                self.result = self.void_reason = None
                self.void_cause = events.STAFF_DECISION
                self.just_restored = False  # release 0.1.0 could play on without that fault
            case events.DecisionsOpened():
                self.open_choices = self.book.open_choices(self.rules, self.known_outcome)
            case events.Result():
                self.result = event.result
                self._remember(self.round, event.result)
            case events.RoundVoid():
                self.void_reason = event.reason
                self.void_cause = events.STAFF_DECISION if event.typed_field() else event.reason
            case events.RoundCorrected():
                self._remember(event.round, event.result)
                if event.round == self.round:
                    self.result, self.void_reason = event.result, None if event.result else event.reason
                    self.void_cause = events.STAFF_DECISION
            case events.FaultRaised():
                self.fault = Fault(
                    code=event.code,
                    message=event.message,
                    remedy=event.remedy,
                    needs_supervisor=event.needs_supervisor,
                    at=event.at,
                )
                self.just_restored &= event.code != RESTORED.code
            case events.Resumed():
                self.fault = None
            case events.CloseRequested():
                self.closing = True
            case events.CloseCancelled():
                self.closing = False
            case events.TableClosed():
                self.closing, self.fault = False, None
            case events.PlayedOn():
                self.played_on = True
            case events.ReplicaRejoined() | events.TakenOver():
                self.played_on = False
            case events.CroupierChanged():
                self.croupier = event.by
            case events.CroupierLeft():
                self.croupier = None
            case events.Configured():
                self._use_rules(event.rules)
            case events.UsersChanged():
                removed = {user["name"] for user in event.removed}
                self.users = [*(user for user in self.users if user["name"] not in removed), *event.added]
            case events.JournalCreated():
                self.journal_id, self.table_id = event.journal_id, event.table
            case events.JournalRestored():
                self.journal_id, self.just_restored = event.journal_id, True

    def _remember(self, number: int, result: Outcome | None) -> None:
        entries = [entry for entry in self.recent if entry["round"] != number]
        if result:
            entries.append({"round": number, **result})
        self.recent = sorted(entries, key=lambda entry: -entry["round"])[:RECENT_RESULTS]


def _group_by_player(stakes: list[HeldStake]) -> dict[str, list[HeldStake]]:
    groups: dict[str, list[HeldStake]] = {}
    for stake in stakes:
        groups.setdefault(stake["player"], []).append(stake)
    return groups


AnyState = TableState[Any]
