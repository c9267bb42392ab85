"""Wires a bridge together, and runs it until it is told to stop. It waits out a full disk."""

import asyncio
import logging
import os
import signal
import tempfile
from contextlib import AsyncExitStack, ExitStack, closing
from functools import partial
from pathlib import Path

import apsw

from controller.adapters.http.listener import Listener, run_for_crowds
from controller.adapters.http.settings import tls_context
from controller.adapters.log import logging_to_stderr
from controller.bridge.metrics import Metrics
from controller.bridge.money.balances import Balances
from controller.bridge.money.follower import TransferFollower, check_same_table
from controller.bridge.money.open_round import OpenRound
from controller.bridge.money.orders import Orders
from controller.bridge.money.payments import Payments
from controller.bridge.money.placing import StakePlacer
from controller.bridge.money.store import BridgeStore, open_store, unusable
from controller.bridge.peers.client import connect
from controller.bridge.peers.http_wallet import HttpWallet, TableFacts
from controller.bridge.peers.retry import NoAnswer, Retry
from controller.bridge.peers.table import Table
from controller.bridge.peers.turns import Turns
from controller.bridge.routes import BridgeRoutes, full_disk_app
from controller.bridge.settings import BridgeConfig
from controller.journal.lock import lock_state_dir
from controller.runtime.notify import notify
from drivers.errors import ConfigError, UserError

log = logging.getLogger(__name__)

STOP_SECONDS = 5  # for bets that are under way. The next start sees to any that are left
CLOSE_SECONDS = 0.1  # for requests that are open after that
WATCHDOG_SECONDS = 2
ROOM_BYTES = 2 * 2**20  # that must be free before the bridge goes on after a full disk
ROOM_CHECK_SECONDS = 0.5


class _Stop(Exception):
    pass


def run_bridge(config: BridgeConfig) -> None:
    config.check_files()
    state_dir = config.bridge.state_dir
    with logging_to_stderr(), ExitStack() as parts:
        try:
            parts.enter_context(lock_state_dir(state_dir))
        except ConfigError:
            raise ConfigError(
                f"bridge.state_dir: {state_dir} is not a folder that this account may write."
            ) from None
        except UserError:
            raise UserError(f"{state_dir}: a bridge or a table is already running on this folder.") from None
        run_for_crowds(_run(config, Listener(config.api)))
        log.info("Stopped.")


async def _run(config: BridgeConfig, listener: Listener) -> None:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stopping.set)
    loop.add_signal_handler(signal.SIGHUP, _reload_certificate, config, listener)
    watchdog = asyncio.create_task(_feed_watchdog())
    while not stopping.is_set():
        try:
            with closing(open_store(config.store_path, create=True)) as db:
                await _work(config, BridgeStore(db), listener, stopping)
        except (ExceptionGroup, apsw.Error) as ended:
            cause = ended.exceptions[0] if isinstance(ended, ExceptionGroup) else ended
            if isinstance(cause, _Stop):
                break
            if not isinstance(cause, apsw.Error):
                raise cause from None
            if _has_room(config.bridge.state_dir) and not isinstance(cause, apsw.FullError):
                raise unusable(config.store_path, cause) from None
            log.error("%s Requests get 503 until there is room.", unusable(config.store_path, cause))
            await _wait_for_room(config, listener, stopping)
    watchdog.cancel()


def _reload_certificate(config: BridgeConfig, listener: Listener) -> None:
    try:
        listener.tls = tls_context(config.api)
    except ConfigError as error:
        log.error("%s The old certificate stays.", error)
    else:
        done = "Read the certificate again" if listener.tls else "There is no certificate to read again"
        log.info("%s. Other changes need a restart.", done)


async def _wait_for_room(config: BridgeConfig, listener: Listener, stopping: asyncio.Event) -> None:
    async with listener.serving(full_disk_app(config.api), CLOSE_SECONDS):
        notify("READY=1")
        while True:
            await asyncio.sleep(ROOM_CHECK_SECONDS)
            if stopping.is_set() or _has_room(config.bridge.state_dir):
                return


def _has_room(folder: Path) -> bool:
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            os.posix_fallocate(trial.fileno(), 0, ROOM_BYTES)
    except OSError:
        return False
    return True


async def _work(
    config: BridgeConfig, store: BridgeStore, listener: Listener, stopping: asyncio.Event
) -> None:
    """Any task that fails ends them all. A stop is no different from a crash, so one recovery serves both."""
    async with AsyncExitStack() as parts, asyncio.TaskGroup() as tasks:
        table = Table(await parts.enter_async_context(connect(config.table, 0)), config.table)
        metrics = Metrics(store)
        metrics_server = parts.enter_context(metrics.server(config.metrics.listen.listen("metrics.listen")))
        metrics_server.start()
        parts.callback(metrics_server.shutdown)
        tasks.create_task(store.keep_committing())
        starting = tasks.create_task(_start(config, store, table, metrics, listener, parts, tasks))
        await stopping.wait()
        notify("STOPPING=1")
        if starting.done() and (under_way := {task for _, task in starting.result().under_way.values()}):
            await asyncio.wait(under_way, timeout=STOP_SECONDS)
        await store.on_disk()
        raise _Stop


async def _start(
    config: BridgeConfig,
    store: BridgeStore,
    table: Table,
    metrics: Metrics,
    listener: Listener,
    parts: AsyncExitStack,
    tasks: asyncio.TaskGroup,
) -> StakePlacer:
    follower = None
    metrics.gauge(
        "following",
        "1 while the table's transfers are being read.",
        lambda: bool(follower and follower.following),
    )
    facts = await _meet_table(store, table)
    to_wallet = await parts.enter_async_context(connect(config.wallet, 0))
    wallet = HttpWallet(to_wallet, config.wallet, facts, metrics.count_call)
    payments, open_round = Payments(store, wallet, tasks), OpenRound(table)
    follower = TransferFollower(store, table, payments)
    debit_unsent = partial(metrics.count_busy, "debit")
    placing = StakePlacer(
        store,
        wallet,
        Turns(wallet, debit_unsent),
        table,
        open_round,
        payments,
        tasks,
        config.wallet.bet_seconds,
    )
    orders = Orders(store, table, open_round, follower, placing, debit_unsent)
    balances = Balances(wallet, Turns(wallet, partial(metrics.count_busy, "balance")), follower, payments)
    metrics.gauge(
        "stakes_under_way", "Stakes between the wallet and the table.", lambda: len(placing.under_way)
    )

    def on_event(event: str | None) -> None:
        open_round.on_event(event)
        follower.on_event(event)

    placing.recover()
    for work in (payments.keep_looking(), follower.keep_following(), table.listen(on_event)):
        tasks.create_task(work)
    routes = BridgeRoutes(config.api, store, table, balances, orders)
    await parts.enter_async_context(listener.serving(routes.app(), CLOSE_SECONDS))
    log.info("The bridge of %s is running: players use %s", facts.table, config.api.url)
    notify("READY=1")
    return placing


async def _meet_table(store: BridgeStore, table: Table) -> TableFacts:
    """A bridge that has met its table before starts without it, since it may have payments to send."""
    try:
        facts = await table.facts()
    except NoAnswer:
        notify("READY=1")  # as at the table, waiting for a peer is a state and not a failure to start
        name, currency, digits = map(store.fact, TableFacts._fields)
        if name and currency and digits:
            return TableFacts(name, currency, int(digits))
        facts = await Retry()(table.facts)
    check_same_table(store, facts)
    return facts


async def _feed_watchdog() -> None:
    while True:
        notify("WATCHDOG=1")
        await asyncio.sleep(WATCHDOG_SECONDS)
