"""Wires a bridge together, and runs it until it is told to stop or its disk fails."""

import asyncio
import logging
import signal
import ssl
from contextlib import AsyncExitStack, ExitStack, closing

import apsw
import uvloop
from aiohttp import web

from bridge.books import Books, open_books, unusable
from bridge.follower import Follower, check_same_table
from bridge.http_wallet import HttpWallet, TableFacts
from bridge.metrics import Metrics
from bridge.orders import Orders
from bridge.payments import Payments
from bridge.peers import connect
from bridge.placing import Placing
from bridge.retry import NoAnswer, Retry
from bridge.routes import Routes
from bridge.settings import BridgeApi, BridgeConfig
from bridge.table import Table
from controller.adapters.http import limits
from controller.adapters.log import logging_to_stderr
from controller.journal.lock import holding
from controller.runtime.notify import notify
from controller.runtime.settings import Address
from drivers.errors import ConfigError, UserError

log = logging.getLogger(__name__)

STOP_SECONDS = 5  # for bets that are under way. The next start sees to any that are left
WATCHDOG_SECONDS = 2


class _Stop(Exception):
    pass


def run_bridge(config: BridgeConfig) -> None:
    config.check_files()
    state_dir = config.bridge.state_dir
    with logging_to_stderr(), ExitStack() as parts:
        try:
            parts.enter_context(holding(state_dir))
        except ConfigError:
            raise ConfigError(
                f"bridge.state_dir: {state_dir} is not a folder that this account may write."
            ) from None
        except UserError:
            raise UserError(f"{state_dir}: a bridge or a table is already running on this folder.") from None
        try:
            db = parts.enter_context(closing(open_books(config.books_path, create=True)))
            uvloop.run(_run(config, db))
        except (ExceptionGroup, apsw.Error) as ended:
            cause = ended.exceptions[0] if isinstance(ended, ExceptionGroup) else ended
            if isinstance(cause, apsw.Error):
                raise unusable(config.books_path, cause) from None
            if not isinstance(cause, _Stop):
                raise cause from None
        log.info("Stopped.")


async def _run(config: BridgeConfig, db: apsw.Connection) -> None:
    """Any task that fails ends them all. A stop is no different from a crash, so one recovery serves both."""
    books, stopping = Books(db), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with AsyncExitStack() as parts, asyncio.TaskGroup() as tasks:
        table = Table(await parts.enter_async_context(connect(config.table, 0)), config.table)
        metrics = Metrics(books)
        await _serve(parts, metrics.app(), "metrics.listen", config.metrics.listen)
        tasks.create_task(books.keep_committing())
        tasks.create_task(_feed_watchdog())
        starting = tasks.create_task(_start(config, books, table, metrics, parts, tasks))
        await stopping.wait()
        notify("STOPPING=1")
        if starting.done() and (under_way := set(starting.result().under_way.values())):
            await asyncio.wait(under_way, timeout=STOP_SECONDS)
        await books.on_disk()
        raise _Stop


async def _start(
    config: BridgeConfig,
    books: Books,
    table: Table,
    metrics: Metrics,
    parts: AsyncExitStack,
    tasks: asyncio.TaskGroup,
) -> Placing:
    follower = None
    metrics.gauge(
        "following",
        "Whether the table's transfers are being read.",
        lambda: bool(follower and follower.following),
    )
    facts = await _meet_table(books, table)
    # Each has connections of its own, so that no crowd of winners or readers can delay a bet.
    for_bets, for_payments, for_balances = [
        HttpWallet(
            await parts.enter_async_context(connect(config.wallet, 0)),
            config.wallet,
            facts,
            metrics.count_call,
        )
        for _ in range(3)
    ]
    payments = Payments(books, for_payments, tasks)
    follower = Follower(books, table, payments)
    placing = Placing(books, for_bets, table, payments, tasks, config.wallet.bet_seconds)
    orders = Orders(books, table, follower, placing)
    metrics.gauge(
        "stakes_under_way", "Stakes between the wallet and the table.", lambda: len(placing.under_way)
    )

    def hear(event: str | None) -> None:
        orders.hear(event)
        follower.hear(event)

    placing.recover()
    for work in (payments.keep_looking(), follower.keep_following(), table.listen(hear)):
        tasks.create_task(work)
    routes = Routes(config.api, books, table, for_balances, follower, payments, orders)
    await _serve(parts, routes.app(), "api.listen", config.api.listen, _tls(config.api))
    log.info("The bridge of %s is running: players use %s", facts.table, config.api.url)
    notify("READY=1")
    return placing


async def _meet_table(books: Books, table: Table) -> TableFacts:
    """A bridge that has met its table before starts without it, since it may have payments to send."""
    try:
        facts = await table.facts()
    except NoAnswer:
        notify("READY=1")  # as at the table, waiting for a peer is a state and not a failure to start
        known = books.fact("table"), books.fact("currency")
        facts = TableFacts(known[0], known[1]) if known[0] and known[1] else await Retry()(table.facts)
    check_same_table(books, facts)
    return facts


async def _serve(
    parts: AsyncExitStack, app: web.Application, key: str, address: Address, tls: ssl.SSLContext | None = None
) -> None:
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=_quiet_logger(),
        handler_cancellation=True,
        auto_decompress=False,
        keepalive_timeout=limits.IDLE_SECONDS,
        shutdown_timeout=0.1,
    )
    await runner.setup()
    parts.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, *address, ssl_context=tls, backlog=4096).start()
    except OSError as error:
        raise UserError(
            f"{key}: cannot listen on {address}: {error.strerror}. Free it, or choose another."
        ) from None


def _quiet_logger() -> logging.Logger:
    """The server would log a traceback for each malformed request. The routes log our own errors."""
    logger = logging.getLogger("bridge.server")
    logger.disabled = True
    return logger


def _tls(api: BridgeApi) -> ssl.SSLContext | None:
    if api.tls_cert is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(api.tls_cert, api.tls_key)
    return context


async def _feed_watchdog() -> None:
    while True:
        notify("WATCHDOG=1")
        await asyncio.sleep(WATCHDOG_SECONDS)
