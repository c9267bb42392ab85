"""A crowd that plays through a wallet bridge. Each player holds a stream, and any refusal is an error.

The floor is the same work at a table that keeps the balances itself. Where the wallet sets the pace, it is W:
a bare client that makes as many calls, as many at once. Each figure is of one round, at the default settings.
"""

import asyncio
import time
from collections.abc import Iterator
from pathlib import Path

from controller.bridge.settings import WalletSection
from simulators.live import LiveTable
from tests.benchmarks import bridged_crowd as play
from tests.benchmarks.bridged_crowd import WIN_ON_17, BridgedCrowd, bridged
from tests.benchmarks.crowd import BETS_EACH, BETTING_SECONDS, CrowdedTable, run, seated
from tests.benchmarks.rig import BenchTable
from tests.benchmarks.rows import Folders, Row, against, timed
from tests.support.network.bridge import hours_ago
from tests.support.system.commands import tableside

PLAYERS, MORE_PLAYERS = 2000, 5000
BETS = PLAYERS * BETS_EACH
QUICK, SLOW = 0.05, 0.3  # seconds that the wallet takes for a call
AT_ONCE = WalletSection.model_fields["calls_at_once"].default
AT_THE_TABLE = "times the table"


def rows(folder: Folders) -> Iterator[Row]:
    for measure in (terminals, larger_crowd, slow_wallet_and_winners, raises):
        yield from run(measure(folder))


def _roulette(folder: Path, wallet: str) -> BenchTable:
    return BenchTable(folder, result_seconds=1, wallet=wallet)


def _within(row: Row, seconds: float, most: float) -> Row:
    return *row[:3], timed("", seconds, most)[3]


async def _one_round(crowd: CrowdedTable) -> dict[str, float]:
    crowd.table.open()
    return {
        "tap five times each": await play.tap(crowd),
        "take back a bet": await play.undo(crowd),
        "read their balance": await play.read_accounts(crowd),
        "load their terminal": await play.load_terminals(crowd),
        "are told the result": await crowd.spin(),
    }


async def terminals(folder: Folders) -> list[Row]:
    async with seated(_roulette(folder(), "table"), PLAYERS) as crowd:
        floors = await _one_round(crowd)
    async with bridged(_roulette(folder(), "operator"), PLAYERS, QUICK) as crowd:
        ours, dials = await _one_round(crowd), crowd.wallet.dials
        await crowd.come_to_rest()
        dials.tells_balance, calls, cpu_seconds = False, dials.calls, dials.cpu_seconds
        plain = await play.tap(crowd)
        cost = (dials.cpu_seconds - cpu_seconds) / (dials.calls - calls)
    (taps, tapped), *others = ours.items()
    return [
        timed(f"At the table, 2,000 players {taps}", floors[taps]),
        against(f"Bridge, 50 ms wallet: 2,000 players {taps}", tapped, floors[taps], AT_THE_TABLE, 4),
        against("The same, if debits give no `balance_after`", plain, floors[taps], AT_THE_TABLE),
        ("The benchmark's wallet: processor time for a call", f"{cost * 1e6:.0f} µs", "", ""),
        *(against(f"Bridge: 2,000 players {job}", took, floors[job], AT_THE_TABLE) for job, took in others),
    ]


async def larger_crowd(folder: Folders) -> list[Row]:
    async with seated(_roulette(folder(), "table"), MORE_PLAYERS) as crowd:
        crowd.table.open()
        floor = await play.tap(crowd)
    async with bridged(_roulette(folder(), "operator"), MORE_PLAYERS, QUICK) as crowd:
        crowd.table.open()
        seconds = await play.tap(crowd)
    row = against("Bridge, 50 ms wallet: 5,000 players tap five times each", seconds, floor, AT_THE_TABLE)
    return [_within(row, seconds, BETTING_SECONDS)]


async def slow_wallet_and_winners(folder: Folders) -> list[Row]:
    async with bridged(_roulette(folder(), "operator"), PLAYERS, SLOW) as crowd:
        crowd.table.open()
        slow_floor = await crowd.wallet.bare_calls(BETS, AT_ONCE)
        betting = await play.single_bets(crowd, WIN_ON_17)
        crowd.wallet.dials.delay = QUICK
        floor, paying = await crowd.wallet.bare_calls(BETS, AT_ONCE), await crowd.pay(BETS)
        return [
            (
                *against("Bridge, 300 ms wallet: 10,000 single bets", betting, slow_floor, "W")[:3],
                "none refused: met",
            ),
            _within(
                against("Bridge, 50 ms wallet: paying 10,000 winning bets", paying, floor, "W"), paying, 3
            ),
            *await _growing_records(crowd),
        ]


async def _growing_records(crowd: BridgedCrowd) -> list[Row]:
    megabytes, crowd.wallet.dials.delay = [], 0
    for again in range(3):
        if again:
            await play.single_bets(crowd, WIN_ON_17)
            await crowd.pay(BETS)
        await crowd.come_to_rest()
        megabytes.append(f"{crowd.megabytes():.0f}")
    stored = (crowd.bridge.config_path.parent / "bridge-state/bridge.db").stat().st_size
    day = ("--day", "today", "--day-starts", hours_ago(), "--config", crowd.bridge.config_path)
    started = time.perf_counter()
    await asyncio.to_thread(tableside, "reconcile", *day, program="tableside-bridge")
    return [
        timed("Bridge: `reconcile` of 60,000 transfers, with no difference", time.perf_counter() - started),
        ("Bridge: memory after 10,000, 20,000 and 30,000 bets", f"{', '.join(megabytes)} MB", "", ""),
        ("Bridge: records, for each of those bets", f"{stored / 3 / BETS:.0f} bytes", "", ""),
    ]


async def raises(folder: Folders) -> list[Row]:
    def red_dog(wallet: str) -> LiveTable:
        times = {"betting_seconds": 3600, "decision_seconds": 3600}
        return LiveTable(folder(), "red_dog", table={**times, "wallet": wallet})

    seconds = []
    for seating in (seated(red_dog("table"), PLAYERS), bridged(red_dog("operator"), PLAYERS, QUICK)):
        async with seating as crowd:
            crowd.table.open()
            seconds.append(await play.raise_antes(crowd))
    return [against("Bridge: 2,000 players raise", seconds[1], seconds[0], AT_THE_TABLE)]
