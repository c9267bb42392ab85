"""The `tableside-bridge` command."""

import asyncio
import json
import logging
import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import apsw
import typer

from controller.bridge.conformance.run import NO_TABLE, STAND_IN, find_facts, try_wallet
from controller.bridge.money import reconcile as reconciling
from controller.bridge.money.store import open_store, unusable
from controller.bridge.money.waiting import explain, list_waiting, resolve
from controller.bridge.peers.client import connect
from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.table import Table
from controller.bridge.peers.wallet import WalletRefusal
from controller.bridge.service import run_bridge
from controller.bridge.settings import BridgeConfig, load_bridge_config
from controller.cli.app import AsJson, run_command
from controller.core.currencies import DIGITS
from controller.core.refusal import Refusal
from controller.journal.database import DATABASE_ERRORS
from controller.reports.days import GamingDays, time_of_day, zone_named
from controller.tools.terminal import login_name, printable
from drivers.errors import UserError

COMMANDS = dict.fromkeys(
    ("check", "run", "waiting", "retry", "dismiss", "reconcile", "test-wallet"), "controller.cli.bridge"
)

ConfigFile = Annotated[Path, typer.Option("--config", "-c", help="The bridge's TOML file.", metavar="FILE")]
Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="As `waiting` lists them.")]
Reason = Annotated[str | None, typer.Option(metavar="CODE", help="All that wait for this reason.")]


def check(config: ConfigFile) -> None:
    """Validate the configuration and the files that it names, without calling anybody."""
    loaded = load_bridge_config(config)
    loaded.check_files()
    print(f"OK: players at {loaded.api.url} play at {loaded.table.url} from {loaded.wallet.url}.")


def run(config: ConfigFile) -> None:
    """Run the bridge until SIGTERM or Ctrl-C. SIGHUP has it read its certificate again."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until the bridge is ready for one
    run_bridge(load_bridge_config(config))


def waiting(config: ConfigFile, as_json: AsJson = False) -> None:
    """List the payments that wait for a person. Amounts are positive towards the player."""
    with _records(load_bridge_config(config), read_only=True) as db:
        payments = list_waiting(db)
    if as_json:
        return print(json.dumps({"waiting": payments}))
    for each in payments:
        what = f"{each['kind']} of {each['amount']:+} for {each['player']!r}, bet {each['bet']!r}"
        print(f"{each['id']}  {what}, round {each['round']}")
        print(printable(f"    [{each['reason']}] since {each['since']}: {explain(each['reason'])}"))
    return print(f"{len(payments)} waiting." if payments else "Nothing is waiting.")


def retry(config: ConfigFile, ids: Ids = None, reason: Reason = None) -> None:
    """Send waiting payments to the wallet, each with the id that it has always had."""
    count = _resolve(config, ids, reason, "due", None)
    print(f"{count} will be sent by the running bridge. Any that the wallet refuses will wait again.")


def dismiss(
    config: ConfigFile,
    note: Annotated[str, typer.Option(help="How it was settled instead. Reconciling shows this.")],
    ids: Ids = None,
    reason: Reason = None,
) -> None:
    """Take waiting payments off the list for good, without sending them."""
    if not 0 < len(note.strip()) <= 1000 or not note.isprintable():
        raise typer.BadParameter(
            "say how it was settled, in one line of up to 1,000 characters", param_hint="--note"
        )
    signed = f"{note} ({login_name()})"
    print(f"{_resolve(config, ids, reason, 'dismissed', signed)} dismissed.")


def reconcile(
    config: ConfigFile,
    day: Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="Or today.")] = "yesterday",
    timezone: Annotated[str, typer.Option(metavar="NAME", help="Such as Europe/Malta.")] = "UTC",
    day_starts: Annotated[str, typer.Option(metavar="HH:MM")] = "00:00",
    as_json: AsJson = False,
) -> None:
    """Compare a day's transfers with the wallet's. Exits 1 if they differ."""
    try:
        days = GamingDays(zone_named(timezone), time_of_day(day_starts))
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    date = days.named(day, time.time())
    loaded = load_bridge_config(config)
    _silence_log()
    with _records(loaded, read_only=True) as db:
        report = asyncio.run(_compare(loaded, db, days.start_of(date), days.end_of(date)))
    if as_json:
        print(json.dumps(report._asdict() | {"differences": [each._asdict() for each in report.differences]}))
    else:
        _tell(report, date.isoformat())
    raise typer.Exit(1 if report.differences else 0)


def test_wallet(
    config: ConfigFile,
    player: Annotated[str, typer.Option(metavar="NAME", help="A test player, whom nobody is using.")],
    session: Annotated[str, typer.Option(metavar="S", help="A live session of that player.")],
    ended_session: Annotated[
        str | None, typer.Option(metavar="S", help="A session of that player that has ended.")
    ] = None,
    second_player: Annotated[
        str, typer.Option(metavar="NAME", help="Another test player, who bets with no session.")
    ] = STAND_IN,
    table: Annotated[str | None, typer.Option(metavar="ID", help="By default, the table's.")] = None,
    currency: Annotated[str | None, typer.Option(metavar="CODE", help="By default, the table's.")] = None,
) -> None:
    """Try the wallet against each rule of the protocol, with small amounts. Exits 1 if one is broken."""
    for text in (player, session, ended_session, second_player, table):
        if text is not None and not (text and text.isprintable()):
            raise typer.BadParameter(f"{text!r} is empty, or holds a control character")
    if second_player == player:
        raise typer.BadParameter("name another player than --player", param_hint="--second-player")
    if currency is not None and currency not in DIGITS:
        raise typer.BadParameter("give an ISO 4217 code, such as EUR", param_hint="--currency")
    loaded = load_bridge_config(config)
    _silence_log()
    if not (facts := asyncio.run(find_facts(loaded))) and not (table and currency):
        _say("The table cannot be asked for its id and currency. --table and --currency give them.")
    facts = facts or NO_TABLE
    facts = facts._replace(table=table or facts.table)
    if currency and currency != facts.currency:
        facts = facts._replace(currency=currency, currency_digits=DIGITS[currency])
    _say(f"Testing {loaded.wallet.url} as the table {facts.table}, in minor units of {facts.currency}.")
    passed = asyncio.run(try_wallet(loaded, facts, player, session, second_player, ended_session, _say))
    raise typer.Exit(0 if passed else 1)


def _say(line: str) -> None:
    with suppress(OSError):  # a terminal or a pipe that has closed must not stop the giving back
        print(printable(line), flush=True)


def _silence_log() -> None:
    """The log would promise another try. A command says for itself what went wrong."""
    logging.getLogger("controller.bridge").addHandler(logging.NullHandler())


async def _compare(config: BridgeConfig, db: apsw.Connection, start: float, end: float) -> reconciling.Report:
    async with connect(config.table, 1) as to_table, connect(config.wallet, 1) as to_wallet:
        table = Table(to_table, config.table)
        try:
            wallet = HttpWallet(to_wallet, config.wallet, await table.facts())
            return await reconciling.reconcile(db, table, wallet, start, end)
        except NoAnswer as why:
            peer = f"the wallet at {config.wallet.url}" if table.contact.up else f"the table at {table.url}"
            raise UserError(f"nothing was compared, because of {peer}: {why}.") from None
        except WalletRefusal as refusal:
            raise UserError(f"the wallet refuses to give its statement: {refusal.reason!r}.") from None
        except Refusal as refusal:
            raise UserError(
                f"the table refuses to give its transfers. Is the bridge running? {refusal}"
            ) from None


def _tell(report: reconciling.Report, day: str) -> None:
    for each in report.differences:
        print(printable(f"{each.at}  {each.id}  {each.kind} for {each.player!r}, bet {each.bet!r}"))
        amounts = f"table {each.at_table:+}, wallet {each.in_wallet:+}"
        print(f"    [{each.problem}] {reconciling.PROBLEMS[each.problem]}: {amounts}")
        if each.remark:
            print(printable(f"    {each.remark}"))
    verdict = f"{len(report.differences)} DIFFERENT" if report.differences else "OK"
    print(
        f"{verdict}: on {day} the table has {report.transfers} transfers. In minor units towards players, "
        f"they come to {report.at_table:+} at the table and {report.in_wallet:+} in the wallet."
    )


def _resolve(config: Path, ids: list[str] | None, reason: str | None, state: str, note: str | None) -> int:
    if bool(ids) == bool(reason):
        raise typer.BadParameter("give either the payments' ids or --reason")
    with _records(load_bridge_config(config)) as db:
        return resolve(db, ids or [], reason, state, note)


@contextmanager
def _records(config: BridgeConfig, read_only: bool = False) -> Iterator[apsw.Connection]:
    try:
        with closing(open_store(config.store_path, read_only=read_only)) as db:
            yield db
    except DATABASE_ERRORS as error:
        raise unusable(config.store_path, error) from None


def main() -> None:
    run_command("tableside-bridge", "Lets a table play from an operator's wallet.", COMMANDS)


if __name__ == "__main__":
    main()
