"""Tries each rule in turn, gives back after each, and prints what was found."""

import asyncio
import signal
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

from controller.bridge.conformance.account import SMALL, Account, NoBalance
from controller.bridge.conformance.rules import RULES, Blocked, Broken, Rule, Trial, Untried
from controller.bridge.money.store import open_store, read_fact
from controller.bridge.peers.client import connect
from controller.bridge.peers.http_wallet import HttpWallet, TableFacts
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.table import Table
from controller.bridge.settings import BridgeConfig
from controller.journal.database import DATABASE_ERRORS
from controller.tools.terminal import printable
from drivers.errors import UserError

NO_TABLE = TableFacts("test-wallet", "XXX", 2)
STAND_IN = "tableside-test-wallet"  # the second player, for a wallet that opens an account for any name


async def find_facts(config: BridgeConfig) -> TableFacts | None:
    """The table's id and currency, from the bridge's records or else from the table."""
    with suppress(UserError, *DATABASE_ERRORS), closing(open_store(config.store_path, read_only=True)) as db:
        table, currency, digits = (read_fact(db, name) for name in TableFacts._fields)
        if table and currency and digits:
            return TableFacts(table, currency, int(digits))
    with suppress(UserError, NoAnswer):
        async with connect(config.table, 1) as to_table:
            return await Table(to_table, config.table).facts()
    return None


async def try_wallet(
    config: BridgeConfig,
    facts: TableFacts,
    player: str,
    session: str,
    second_player: str,
    ended_session: str | None,
    say: Callable[[str], None],
) -> bool:
    """Returns True if no rule is broken, nothing kept one from being tried, and nothing is left over."""
    async with connect(config.wallet, 0) as http:
        wallet_for, seconds = partial(HttpWallet, http, config.wallet), config.wallet.bet_seconds
        account = Account(wallet_for(facts), player, session, seconds)
        second = Account(account.wallet, second_player, None, seconds)
        try:
            await account.open()
        except NoBalance as why:
            raise UserError(f"nothing was tried, because {printable(why)}.") from None
        if account.balance < SMALL:
            raise UserError(f"nothing was tried: {player} has {account.balance}, and the test needs {SMALL}.")
        return await _try_rules(Trial(account, second, ended_session, wallet_for, facts), say)


async def _try_rules(trial: Trial, say: Callable[[str], None]) -> bool:
    accounts, verdicts = (trial.account, trial.second), Counter[str]()
    stop = ""  # why no more rules are tried

    def interrupt() -> None:
        """Nothing is cancelled, since a call that is cut off leaves its money in doubt."""
        nonlocal stop
        stop = "the test was interrupted"
        say("Stopping, once the money is given back.")

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, interrupt)
    for rule in RULES:
        found = Blocked(stop) if stop else await _try_rule(rule, trial)
        if any(each.by_others for each in accounts):
            stop = "somebody else is using the player, or the wallet counts in another unit"
            found = Blocked(stop)
        elif isinstance(found, NoBalance):
            found = Blocked(stop := str(found))
        elif not stop and not all(each.is_whole for each in accounts):
            stop = "money could not be given back"
        verdict = "ok" if found is None else "BROKEN" if isinstance(found, Broken) else "untried"
        verdicts.update([verdict, "blocked"] if isinstance(found, Blocked) else [verdict])
        say(f"{verdict:8}{rule.name}: {rule.text}")
        if isinstance(found, Broken):
            say(f"{'':8}Seen: {found}.")
            say(f"{'':8}Cost: {rule.cost}")
        elif found:
            say(f"{'':8}Why: {found}.")

    leftovers = [line for each in accounts for line in each.leftovers()]
    for line in [f"LEFT OVER: {line}" for line in leftovers] or ["Everything was given back."]:
        say(line)
    passed = not (verdicts["BROKEN"] or verdicts["blocked"] or leftovers)
    counts = f"{verdicts['ok']} ok, {verdicts['BROKEN']} broken, {verdicts['untried']} untried"
    say(f"{'OK' if passed else 'FAILED'}: of {len(RULES)} rules, {counts}.")
    return passed


async def _try_rule(rule: Rule, trial: Trial) -> Exception | None:
    try:
        await rule.run(trial)
    except (Broken, Untried, NoBalance) as found:
        return found
    finally:
        await trial.account.give_back()
        await trial.second.give_back()
    return None
