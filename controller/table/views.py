"""The table and its players, as the API shows them."""

import heapq
from dataclasses import asdict
from functools import cache

from babel.numbers import get_currency_precision

from controller.games.settings import HouseRules
from controller.table.events import Reply
from controller.table.state import TableState
from controller.table.table import AnyTable


def table_view(table: AnyTable) -> Reply:
    state: TableState = table.state
    device = table.device
    between_rounds = state.phase in ("closed", "fault") or (
        not state.in_round and table.now >= table.deadline
    )
    waiting_for = table.waiting_for() if between_rounds else None
    return {
        "id": state.table_id,
        "journal_id": state.journal_id,
        **_settings(state.house),
        "phase": state.phase,
        "round": state.round,
        "fault": state.fault,
        "waiting_for": asdict(waiting_for) if waiting_for else None,
        "closes_at": table.closes_at,
        "seconds_left": round(max(0, table.deadline - table.now), 2) if table.closes_at else None,
        "bets_paused": state.phase == "betting" and not device.is_steady(table.now),
        "closing": state.closing,
        "croupier": state.croupier,
        "result": state.result,
        "void_reason": state.void_reason,
        "recent": state.recent,
        "device": {"name": device.name, "connected": device.connected, "ready": device.trouble is None},
        **table.view(),
    }


@cache
def _settings(house: HouseRules) -> Reply:
    rules = house.roulette if house.game == "roulette" else house.red_dog
    timings = house.model_dump(include={"betting_seconds", "decision_seconds", "result_seconds", "resume"})
    return {
        "game": house.game,
        "currency": house.currency,
        "currency_digits": get_currency_precision(house.currency),
        "limits": house.limits.model_dump(),
        "rules": {**rules.model_dump(), **timings},
    }


def player_view(table: AnyTable, player: str) -> Reply:
    state: TableState = table.state
    bets = state.book.bets_of(player) if state.in_round else []
    decisions = {}
    for bet in bets:
        offered = state.rules.choices(bet.on, state.so_far) if state.phase == "deciding" else ()
        chosen = state.book.choices.get(bet.on, {}).get(player)
        if offered or chosen:
            total = state.book.total(bet.on, player)
            decisions[bet.on] = {
                "bet": bet.id,
                "on": bet.on,
                "amount": total,
                "choices": offered,
                "chosen": chosen,
            }
    return {
        "player": player,
        **state.ledger.holdings(player),
        "round": state.round,
        "bets": [{"id": bet.id, "on": bet.on, "stake": bet.stake} for bet in bets],
        "decisions": list(decisions.values()),
        "prison": [stake for stake in state.prison if stake["player"] == player],
    }


def players_page(table: AnyTable, after: str, limit: int) -> Reply:
    """Players with money or debt, in the order of their names."""
    ledger = table.state.ledger
    everyone = {*ledger.balances["free"], *ledger.balances["staked"], *ledger.balances["prison"]}
    names = heapq.nsmallest(limit + 1, (name for name in everyone if name > after))
    return {
        "players": [{"player": name, **ledger.holdings(name)} for name in names[:limit]],
        "next": names[limit - 1] if len(names) > limit else None,
    }


def wagers_view(table: AnyTable) -> Reply:
    state: TableState = table.state
    return {
        "wagers": [
            {"on": wager.name, "kind": wager.kind, "chips": dict(wager.chips)}
            for wager in state.rules.wagers()
        ]
    }
