"""`tableside-sim wallet`."""

import socket
from pathlib import Path
from typing import Annotated

import apsw
import typer
import uvloop
from aiohttp import web

from drivers.errors import UserError
from drivers.user_files import read_text
from simulators.wallet.accounts import MAX_MONEY, Accounts
from simulators.wallet.server import WalletServer

MAX_SECRET_BYTES = 4096


def wallet(
    secret_file: Annotated[Path, typer.Option(metavar="FILE", help="The bridge's wallet.secret_file.")],
    port: Annotated[int, typer.Option(min=1, max=65535, help="On 127.0.0.1.")] = 8770,
    state: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the money in this SQLite file, not in memory.")
    ] = None,
    balance: Annotated[int, typer.Option(min=0, max=MAX_MONEY, help="What a new player has.")] = 100_000,
    delay: Annotated[float, typer.Option(help="The seconds that every call takes.")] = 0,
    trouble: Annotated[float, typer.Option(help="The share of calls that fail, get lost or are late.")] = 0,
    late: Annotated[float, typer.Option(help="The most seconds by which a call is late.")] = 5,
    seed: Annotated[int | None, typer.Option(help="Repeats the same bad luck.")] = None,
) -> None:
    """Stand in for an operator's wallet, with play money, until it is stopped."""
    for option, value, most in (("--delay", delay, 3600), ("--trouble", trouble, 1), ("--late", late, 3600)):
        if not 0 <= value <= most:
            raise UserError(f"{option} must be from 0 to {most}")
    secret = read_text(secret_file, MAX_SECRET_BYTES).strip()
    try:
        accounts = Accounts(state, balance)
    except apsw.Error as error:
        raise UserError(f"--state {state}: cannot be used: {error}") from None
    listener = socket.create_server(("127.0.0.1", port))
    print(f"A wallet is at http://127.0.0.1:{port}.", flush=True)
    app = WalletServer(accounts, secret, delay, trouble, late, seed).app()
    loop = uvloop.new_event_loop()
    web.run_app(
        app, sock=listener, backlog=4096, print=None, access_log=None, shutdown_timeout=0.1, loop=loop
    )
