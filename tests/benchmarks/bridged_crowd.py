"""What a crowd's terminals do, at a table itself or through a bridge with a bare wallet."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from simulators.live import LiveTable
from simulators.wallet.live import LiveBridge
from tests.benchmarks.bare_wallet import BareWallet
from tests.benchmarks.crowd import CrowdedTable
from tests.benchmarks.crowd_clients import Front, Script

WIN_ON_17 = ("17", "black", "odd", "low", "dozen-2")
STAKE = 500

Asked = tuple[str, object]  # a request's line and its body


async def each_asks(crowd: CrowdedTable, requests_of: Callable[[str], list[Asked]]) -> float:
    """Seconds until every player has had their answers, none of which may be a refusal."""
    scripts = [
        [crowd.front.request(line, token, body) for line, body in requests_of(name)]
        for name, token in crowd.tokens.items()
    ]
    return await crowd.bet(scripts)


async def tap(crowd: CrowdedTable) -> float:
    await crowd.next_round()
    return await crowd.bet(crowd.requests(as_terminal=True))


async def single_bets(crowd: CrowdedTable, wagers: tuple[str, ...]) -> float:
    def bets(name: str) -> list[Asked]:
        slips = [
            {"id": crowd.bet_id(name, number), "player": name, "on": on, "stake": STAKE}
            for number, on in enumerate(wagers)
        ]
        return [("POST /v1/bets", {"round": crowd.round, "bets": [slip]}) for slip in slips]

    await crowd.next_round()
    return await each_asks(crowd, bets)


async def undo(crowd: CrowdedTable) -> float:
    def take_back(name: str) -> list[Asked]:
        change = {"id": crowd.bet_id(name, -1), "round": crowd.round, "player": name}
        return [("POST /v1/bet-changes", change | {"withdraw": [crowd.bet_id(name, 0)]})]

    return await each_asks(crowd, take_back)


async def read_accounts(crowd: CrowdedTable) -> float:
    return await each_asks(crowd, lambda name: [(f"GET /v1/players/{name}", None)])


async def load_terminals(crowd: CrowdedTable) -> float:
    """Each opens its stream, and makes the reads with which a terminal starts."""
    crowd.hang_up()
    await asyncio.sleep(0.5)
    started = time.perf_counter()
    await crowd.listen()
    paths = ("me", "wagers", "players/{}", "rounds?limit=2&player={}")
    await each_asks(crowd, lambda name: [(f"GET /v1/{path.format(name)}", None) for path in paths])
    return time.perf_counter() - started


async def raise_antes(crowd: CrowdedTable) -> float:
    def choice(name: str) -> list[Asked]:
        ids = {"id": crowd.bet_id(name, -1), "bet": crowd.bet_id(name, 0)}
        return [("POST /v1/decisions", ids | {"choice": "raise"})]

    await single_bets(crowd, ("ante",))
    for card in ("2S", "KH"):
        crowd.table.shoe.scan(card)
    await asyncio.to_thread(crowd.table.wait_for, "deciding")
    return await each_asks(crowd, choice)


class BridgedCrowd(CrowdedTable):
    def __init__(self, table: LiveTable, bridge: LiveBridge, wallet: BareWallet, players: int) -> None:
        super().__init__(table, players, Front("127.0.0.1", bridge.port))
        self.bridge, self.wallet = bridge, wallet

    async def seat(self) -> None:
        def seat(name: str) -> Script:
            body = {"player": name, "session": name}
            reply = yield self.front.request("POST /v1/player-tokens", self.table.tokens["platform"], body)
            self.tokens[name] = json.loads(reply.partition(b"\r\n\r\n")[2])["token"]

        await self.pool.run([seat(name) for name in self.names])

    async def pay(self, payouts: int) -> float:
        """Spins 17. Seconds from the last sensor byte until the wallet has booked so many more payouts."""
        wanted, landed = self.wallet.dials.payouts + payouts, await self.land("17")
        async with asyncio.timeout(60):
            while self.wallet.dials.payouts < wanted:
                await asyncio.sleep(0.01)
        return time.perf_counter() - landed

    async def come_to_rest(self) -> None:
        calls = None
        while calls != (calls := self.wallet.dials.calls):
            await asyncio.sleep(0.5)

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.bridge.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6


@contextlib.asynccontextmanager
async def bridged(table: LiveTable, players: int, call_seconds: float) -> AsyncIterator[BridgedCrowd]:
    with BareWallet(table.config_path.parent) as wallet, table, LiveBridge(table, wallet) as bridge:
        wallet.dials.delay = call_seconds
        crowd = BridgedCrowd(table, bridge, wallet, players)
        await crowd.connect()
        await crowd.seat()
        await crowd.listen()
        yield crowd
        crowd.leave()
