"""What platforms and players can ask of every table."""

from typing import Annotated, Literal, TypedDict

import msgspec
from msgspec import Meta

from controller.core import events
from controller.core.actors import PLATFORM, PLAYER, SUPERVISOR, Actor
from controller.core.commands.base import (
    Amount,
    Body,
    Command,
    Id,
    IdempotentCommand,
    Player,
    Reason,
    RoundNumber,
)
from controller.core.faults import RESTORED
from controller.core.refusal import Refusal
from controller.core.round import betting
from controller.core.round.table import AnyTable
from controller.core.round.views import Free, Holdings, PlayerView, holdings, player_view

MAX_HOLDINGS = 10**15  # that a buy-in may bring a player to
MAX_BATCH = 1000
MAX_WITHDRAWALS = 500  # in one change


WagerName = Annotated[str, Meta(max_length=128)]


def _need_balances(table: AnyTable) -> None:
    if not table.state.holds_balances:
        raise Refusal(
            "operator_wallet",
            "This table holds no balances, so there are no buy-ins or cash-outs. "
            "Each stake is debited from the operator's wallet, and each payout is credited there.",
        )


class BoughtIn(TypedDict):
    id: str
    player: str
    amount: int
    balance: Free


class BuyIn(IdempotentCommand, kw_only=True):
    """Adds to a player's balance."""

    path, roles = "buy-ins", (PLATFORM,)
    player: Player
    amount: Amount

    def perform(self, table: AnyTable, by: Actor) -> BoughtIn:
        _need_balances(table)
        ledger = table.state.ledger
        if ledger.worth(self.player) + self.amount > MAX_HOLDINGS:
            raise Refusal(
                "amount_too_large", f"A buy-in may bring a player to at most {MAX_HOLDINGS:,}.", 422
            )
        table.emit(events.BoughtIn(player=self.player, amount=self.amount, by=by.name))
        balance = ledger.balance("free", self.player)
        return {"id": self.id, "player": self.player, "amount": self.amount, "balance": balance}


class Account(Holdings):
    id: str


class CashedOut(Account):
    amount: int


class CashOut(IdempotentCommand, kw_only=True):
    """Pays out all of a player's free balance."""

    path, roles = "cash-outs", (PLATFORM,)
    player: Player

    def perform(self, table: AnyTable, by: Actor) -> CashedOut:
        _need_balances(table)
        if table.state.fault and table.state.fault["code"] == RESTORED.code:
            message = "The balances come from a backup, so this money may have been paid out already."
            raise Refusal("restored", f"{message} A supervisor must first close or resume the table.")
        amount = max(0, table.state.ledger.balance("free", self.player))
        table.emit(events.CashedOut(player=self.player, amount=amount, by=by.name))
        return {"id": self.id, "amount": amount, **holdings(table.state.ledger, self.player)}


class Slip(Body, gc=False):
    id: Id
    player: Player
    on: WagerName
    stake: Amount


class BetAnswers(TypedDict):
    results: list[betting.BetAnswer]


class PlaceBets(Command):
    """Takes or refuses each bet, in order."""

    path, roles = "bets", (PLATFORM, PLAYER)
    round: RoundNumber
    bets: Annotated[list[Slip], Meta(max_length=MAX_BATCH)]

    @property
    def weight(self) -> int:
        return 4 + len(self.bets)

    @property
    def bet_ids(self) -> list[str]:
        return [slip.id for slip in self.bets]

    def check_sender(self, by: Actor) -> None:
        for slip in self.bets if by.role == PLAYER else ():
            by.check_player(slip.player)
            by.check_id(slip.id)

    def run(self, table: AnyTable, by: Actor) -> BetAnswers:
        return {"results": betting.take_bets(table, by, self.round, msgspec.to_builtins(self.bets))}


class OwnSlip(Body):
    id: Id
    on: WagerName
    stake: Amount


class Changed(TypedDict):
    id: str


class ChangedAccount(Changed):
    account: PlayerView


class ChangeBets(IdempotentCommand, kw_only=True):
    """Withdraws some of a player's bets and places others, whole or not at all."""

    path, roles = "bet-changes", (PLATFORM, PLAYER)
    round: RoundNumber
    player: Player
    withdraw: Annotated[list[Id], Meta(max_length=MAX_WITHDRAWALS)] = msgspec.field(default_factory=list)
    bets: Annotated[list[OwnSlip], Meta(max_length=MAX_BATCH)] = msgspec.field(default_factory=list)

    @property
    def weight(self) -> int:
        return 10 + 5 * len(self.withdraw) + len(self.bets)

    @property
    def bet_ids(self) -> list[str]:
        return [slip.id for slip in self.bets]

    def check_sender(self, by: Actor) -> None:
        by.check_player(self.player)
        for each in (self.id, *self.withdraw, *(slip.id for slip in self.bets)):
            by.check_id(each)

    def perform(self, table: AnyTable, by: Actor) -> Changed:
        if not (self.withdraw or self.bets):
            raise Refusal("no_change", "Name at least one bet to withdraw or to place.")
        slips = [
            events.BetSlip(id=slip.id, player=self.player, on=slip.on, stake=slip.stake) for slip in self.bets
        ]
        betting.change_bets(table, by, self.round, self.player, self.withdraw, slips)
        return {"id": self.id}

    def run(self, table: AnyTable, by: Actor) -> ChangedAccount:
        """The account is not journalled with the reply, so a retry gets it as it is by then."""
        super().run(table, by)
        return {"id": self.id, "account": player_view(table.state, self.player)}


class Withdraw(Command, kw_only=True):
    """Withdraws a bet. An unknown id is blocked, in case its bet is still on the way."""

    bet: Id
    only_block: bool = False

    def check_sender(self, by: Actor) -> None:
        by.check_id(self.bet)

    def run(self, table: AnyTable, by: Actor) -> betting.Withdrawal:
        return betting.withdraw(table, by, self.bet, self.only_block)


class Decision(TypedDict):
    id: str
    bet: str
    player: str
    on: str
    choice: str
    amount: int
    cost: int


class Decide(IdempotentCommand, kw_only=True):
    """Makes a choice, which covers the player's total on the position that the bet names."""

    path, roles = "decisions", (PLATFORM, PLAYER)
    bet: Id
    choice: events.Choice

    def perform(self, table: AnyTable, by: Actor) -> Decision:
        made = betting.decide(table, by, self.bet, self.choice)
        return Decision(
            id=self.id,
            bet=made.bet,
            player=made.player,
            on=made.on,
            choice=made.choice,
            amount=made.amount,
            cost=made.cost,
        )


class PlayerRequest(IdempotentCommand, kw_only=True):
    """Asks the platform for a buy-in, or leaves the table, which ends the player's tokens. No money moves."""

    path, roles = "player-requests", (PLATFORM, PLAYER)
    player: Player
    request: Literal["buy_in", "leave"]

    def check_sender(self, by: Actor) -> None:
        by.check_player(self.player)
        by.check_id(self.id)

    def perform(self, table: AnyTable, by: Actor) -> Account:
        if self.request == "buy_in":
            _need_balances(table)
        kind = events.PlayerLeft if self.request == "leave" else events.BuyInRequested
        table.emit(kind(player=self.player, by=by.name))
        return {"id": self.id, **holdings(table.state.ledger, self.player)}


class TokenRecorded(TypedDict):
    player: str
    expires_at: str


class RecordToken(Command, kw_only=True):
    """The table is given only the token's hash."""

    player: Player
    token_sha256: str
    seconds: int

    def run(self, table: AnyTable, by: Actor) -> TokenRecorded:
        expires_at = events.timestamp(table.wall + self.seconds)
        table.emit(
            events.TokenIssued(
                player=self.player, expires_at=expires_at, token_sha256=self.token_sha256, by=by.name
            )
        )
        return {"player": self.player, "expires_at": expires_at}


class Ended(TypedDict):
    id: str
    player: str


class EndTokens(IdempotentCommand, kw_only=True):
    """Ends every token that a player has been given so far. Their money and bets stay."""

    path, roles = "player-tokens/end", (PLATFORM, SUPERVISOR)
    player: Player
    reason: Reason | None = None

    def perform(self, table: AnyTable, by: Actor) -> Ended:
        table.emit(events.TokensEnded(player=self.player, by=by.name, reason=self.reason))
        return {"id": self.id, "player": self.player}
