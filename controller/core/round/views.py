"""The table and its players, as the API shows them."""

import heapq
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypedDict, cast

from msgspec import Meta

from controller.core.actors import STAFF, VIEWER, WITNESS
from controller.core.currencies import Currency
from controller.core.events import HeldStake, Outcome, RoundCorrected, timestamp
from controller.core.money.ledger import Ledger
from controller.core.money.settlement import by_player
from controller.core.round.machine import Phase
from controller.core.round.state import AnyState, Fault, Obstacle
from controller.core.round.table import AnyTable, Camera
from controller.core.settings import GameSettings, HouseRules
from drivers.readings import DeviceFault

Free = Annotated[int, Meta(description="Free money. A correction can take it below 0.")]


class RoundPhase(TypedDict):
    round: int
    phase: Annotated[str, Meta(description="Among them: `closed`, `betting`, `deciding`, `fault`.")]


class DeviceView(TypedDict):
    name: str
    connected: bool
    ready: bool


class LimitsView(TypedDict):
    inside_min: int
    inside_max: int
    outside_min: int
    outside_max: int
    round_max: int | None


class RulesView(Currency):
    game: str
    limits: LimitsView
    rules: Annotated[dict[str, Any], Meta(description="The game's settings, and the table's timings.")]


class TableView(RoundPhase, RulesView):
    """The game adds fields of its own."""

    id: str
    journal_id: str
    fault: Fault | None
    waiting_for: Obstacle | None
    closes_at: str | None
    seconds_left: float | None
    bets_paused: bool
    closing: bool
    croupier: str | None
    result: Outcome | None
    void_reason: Annotated[str | None, Meta(description="For staff, a supervisor's own words, or the code.")]
    void_cause: Annotated[str | None, Meta(description="A code, such as `restart` or `staff_decision`.")]
    recent: list[Outcome]
    device: DeviceView
    video: Camera | None


def round_phase(table: AnyTable) -> RoundPhase:
    return {"round": table.state.round, "phase": table.state.phase}


def table_view(table: AnyTable) -> TableView:
    state: AnyState = table.state
    device = table.device
    between_rounds = state.phase in (Phase.CLOSED, Phase.FAULT) or (
        not state.in_round and table.now >= table.deadline
    )
    waiting_for = table.waiting_for() if between_rounds else None
    view: TableView = {
        "id": state.table_id,
        "journal_id": state.journal_id,
        **_rules_view(state.house, state.settings),
        **round_phase(table),
        "fault": state.fault,
        "waiting_for": _obstacle(waiting_for) if waiting_for else None,
        "closes_at": table.closes_at,
        "seconds_left": round(max(0, table.deadline - table.now), 2) if table.closes_at else None,
        "bets_paused": state.phase == Phase.BETTING and not device.is_steady(table.now),
        "closing": state.closing,
        "croupier": state.croupier,
        "result": state.result,
        "void_reason": state.void_reason,
        "void_cause": state.void_cause if state.void_reason else None,
        "recent": state.recent,
        "device": {"name": device.name, "connected": device.connected, "ready": device.trouble is None},
        "video": table.camera,
    }
    if table.outage:  # a fault that cannot be written to the journal
        view["fault"] = {**_obstacle(table.outage), "needs_supervisor": False, "at": timestamp(table.wall)}
        view["phase"], view["closes_at"], view["seconds_left"] = "fault", None, None
    return cast(TableView, {**view, **table.view()})


_BLANK_FOR = {
    VIEWER: ("croupier", "reading", "witnessed"),  # a display shows no name, and no number before the result
    WITNESS: ("reading",),  # or it could copy the sensors
}


def table_for(role: str, view: Mapping[str, Any]) -> Mapping[str, Any]:
    """The table's view, as a reader with that role may see it."""
    if role in STAFF:
        return view
    blank = {name: None for name in _BLANK_FOR.get(role, ()) if name in view}
    return {**view, **blank, "void_reason": view["void_cause"]}


def differ_only_in_time(one: TableView, other: TableView) -> bool:
    return {**one, "seconds_left": 0} == {**other, "seconds_left": 0}


def _obstacle(cause: DeviceFault) -> Obstacle:
    return {"code": cause.code, "message": cause.message, "remedy": cause.remedy}


@cache
def _rules_view(house: HouseRules, settings: GameSettings) -> RulesView:
    timings = house.model_dump(exclude={"game", "currency", "currency_digits", "limits"})
    return {
        "game": house.game,
        "currency": house.currency,
        "currency_digits": house.currency_digits,
        "limits": cast(LimitsView, house.limits.model_dump()),
        "rules": {**settings.model_dump(), **timings},
    }


# Players


class Holdings(TypedDict):
    player: str
    balance: Free
    at_stake: int
    in_prison: int


class BetOnTable(TypedDict):
    id: str
    on: str
    stake: int


class Choice(TypedDict):
    bet: str
    on: str
    amount: int
    choices: tuple[str, ...]
    chosen: str | None


class PlayerView(Holdings):
    round: int
    bets: list[BetOnTable]
    decisions: list[Choice]
    prison: list[HeldStake]


class PlayersPage(TypedDict):
    players: list[Holdings]
    next: str | None


def holdings(ledger: Ledger, player: str) -> Holdings:
    return {
        "player": player,
        "balance": ledger.balance("free", player),
        "at_stake": ledger.balance("staked", player),
        "in_prison": ledger.balance("held", player),
    }


def player_view(state: AnyState, player: str) -> PlayerView:
    bets = state.book.bets_of(player) if state.in_round else []
    decisions: dict[str, Choice] = {}
    for bet in bets:
        offered = state.rules.choices(bet.on, state.known_outcome) if state.phase == Phase.DECIDING else ()
        chosen = state.book.choices.get(bet.on, {}).get(player)
        if offered or chosen:
            total = state.book.total(bet.on, player)
            decisions[bet.on] = Choice(bet=bet.id, on=bet.on, amount=total, choices=offered, chosen=chosen)
    return {
        **holdings(state.ledger, player),
        "round": state.round,
        "bets": [{"id": bet.id, "on": bet.on, "stake": bet.stake} for bet in bets],
        "decisions": list(decisions.values()),
        "prison": state.held_by_player.get(player, []),
    }


def players_page(ledger: Ledger, after: str, limit: int) -> PlayersPage:
    """Players with money or debt, in the order of their names."""
    everyone = {*ledger.balances["free"], *ledger.balances["staked"], *ledger.balances["held"]}
    names = heapq.nsmallest(limit + 1, (name for name in everyone if name > after))
    return {
        "players": [holdings(ledger, name) for name in names[:limit]],
        "next": names[limit - 1] if len(names) > limit else None,
    }


class Change(TypedDict):
    player: str
    change: int
    prison_change: int
    balance: Free


class CorrectionView(TypedDict):
    round: int
    result: Outcome | None
    previous: Outcome | None
    changes: list[Change]


def correction_view(correction: RoundCorrected, state: AnyState) -> CorrectionView:
    """Who would gain and lose by it, and the balance that each would be left with."""
    held, ledger = by_player(correction.held), state.ledger
    changes: list[Change] = []
    for player in sorted({*correction.payouts, *held, *ledger.balances["held"]}):
        change = correction.payouts.get(player, 0) - correction.reversed.get(player, 0)
        held_change = held.get(player, 0) - ledger.balance("held", player)
        if change or held_change:
            balance = ledger.balance("free", player) + change if state.holds_balances else 0
            changes.append(Change(player=player, change=change, prison_change=held_change, balance=balance))
    return CorrectionView(
        round=correction.round, result=correction.result, previous=correction.previous, changes=changes
    )
