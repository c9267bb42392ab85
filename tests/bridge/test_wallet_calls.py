"""The HTTP adapter, against the simulated wallet and against servers that answer badly."""

import asyncio
import codecs
import contextlib
import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from msgspec.structs import replace

from controller.bridge.peers.client import connect
from controller.bridge.peers.http_wallet import HttpWallet, TableFacts
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.wallet import Transaction, WalletRefusal
from controller.bridge.settings import WalletSection
from controller.config.load import validate
from simulators.wallet.accounts import STATEMENT_PAGE, Accounts
from simulators.wallet.server import WalletServer

SECRET = "s" * 24
AT = "2027-01-15T08:00:00.000Z"
DEBIT = Transaction(id="d", kind="stake", player="ann", session="s", amount=300, round="r", bet="b", at=AT)
ROLLBACK = replace(DEBIT, id="d-back", kind="rollback", reference="d")


@pytest.fixture
def calling(tmp_path):
    """Runs `calls(wallet)` against this app, by default a simulated wallet in which everybody has 1,000."""

    def run(calls, app=None, secret=SECRET):
        async def main():
            served = app or WalletServer(Accounts(None, 1000), SECRET, 0, 0, 0, 0).app()
            async with Server(served) as server:
                keys = {"url": str(server.make_url("/")), "secret_file": "secret", "timeout_seconds": 60}
                section = validate(WalletSection, keys, tmp_path / "bridge.toml")
                async with connect(section, 0) as http:
                    return await calls(HttpWallet(http, section, TableFacts("t", "EUR", 2)))

        (tmp_path / "secret").write_text(secret)
        return asyncio.run(main())

    return run


def answering(body, status=200):
    """A wallet that gives this reply to every call, with the call's id in place of ID."""

    async def answer(request):
        reply = body.replace(b"ID", (await request.json())["id"].encode())
        return web.Response(status=status, body=reply, headers={"Location": "/credit"})

    (app := web.Application()).router.add_post("/{call}", answer)
    return app


def test_a_repeat_moves_nothing_and_a_rollback_gives_back_once(calling):
    async def calls(wallet):
        await asyncio.gather(wallet.debit(DEBIT), wallet.debit(DEBIT))
        assert await wallet.balance("ann", None) == 700
        with pytest.raises(WalletRefusal, check=lambda refusal: refusal.reason == "duplicate_id"):
            await wallet.debit(replace(DEBIT, amount=1))
        await asyncio.gather(wallet.rollback(ROLLBACK), wallet.rollback(ROLLBACK))
        assert await wallet.balance("ann", None) == 1000

    calling(calls)


def test_a_rollback_that_comes_first_shuts_its_debit_out(calling):
    async def calls(wallet):
        await wallet.rollback(ROLLBACK)
        with contextlib.suppress(WalletRefusal):
            await wallet.debit(DEBIT)
        return await wallet.balance("ann", None)

    assert calling(calls) == 1000


def test_a_statement_is_read_to_its_last_page(calling):
    accounts, ids = Accounts(None, 0), [str(n) for n in range(STATEMENT_PAGE + 1)]
    booked = {"kind": "payout", "player": "ann", "amount": 1, "at": AT, "round": "r", "table": "t"}
    for each in ids:
        accounts.move("credit", {"id": each, "bet": None, "reference": None, "round_closed": False, **booked})

    async def calls(wallet):
        return [entry.id async for entry in wallet.entries(AT, "2028")]

    assert calling(calls, WalletServer(accounts, SECRET, 0, 0, 0, 0).app()) == ids


def test_a_wrong_secret_is_named_and_is_no_refusal(calling):
    with pytest.raises(NoAnswer, match="secret_file and the two clocks"):
        calling(lambda wallet: wallet.debit(DEBIT), secret="t" * 24)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, b""),
        (200, b"<html>Back soon</html>"),
        (200, b'{"status": "ok"}'),
        (200, b'{"id": "another", "status": "ok"}'),
        (200, b'{"id": "another", "status": "refused"}'),
        (200, b'{"id": "d", "status": "OK"}'),
        (200, b'{"id": "d", "status": "ok", "more": ' + b"[" * 100_000),
        (402, b'{"id": "d", "status": "refused", "reason": "insufficient_funds"}'),
        (307, b'{"id": "d", "status": "ok"}'),
    ],
    ids=range(9),
)
def test_only_a_reply_of_the_protocol_says_anything_about_the_money(calling, status, body):
    with pytest.raises(NoAnswer):
        calling(lambda wallet: wallet.debit(DEBIT), answering(body, status))


ODD_VALUES = [b"95.5", b"NaN", b"1e999", b"[]", b'{"amount": 1}', b"true", b'"\\ud83d"', b'"d\xe9j\xe0"']


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("odd", ODD_VALUES)
def test_fields_that_a_call_does_not_need_may_hold_anything(calling, mark, odd):
    names = (b"balance", b"reason", b"message", b"transactions", b"next")
    start = mark + b'{"id": "ID", ' + b"".join(b'"%s": %s, ' % (name, odd) for name in names)
    calling(lambda wallet: wallet.debit(DEBIT), answering(start + b'"status": "ok"}'))
    with pytest.raises(WalletRefusal, check=lambda refusal: (refusal.reason + refusal.message).encode()):
        calling(lambda wallet: wallet.debit(DEBIT), answering(start + b'"status": "refused"}'))
    with pytest.raises(NoAnswer, match="not of the protocol"):
        calling(lambda wallet: wallet.balance("ann", None), answering(start + b'"status": "ok"}'))


@pytest.mark.parametrize(("told", "used"), [(b"700", 700), (b"-5", -5), *((odd, None) for odd in ODD_VALUES)])
def test_only_a_whole_number_counts_as_the_balance_after_a_debit(calling, told, used):
    reply = b'{"id": "ID", "status": "ok", "balance": 1, "balance_after": %s}' % told
    assert calling(lambda wallet: wallet.debit(DEBIT), answering(reply)) == used


def read_statement(calling, **changes):
    async def entries(wallet):
        return [entry async for entry in wallet.entries(AT, "2028")]

    row = {"id": "win", "call": "credit", "kind": "payout", "player": "ann", "amount": 1, "at": AT} | changes
    return calling(
        entries, answering(json.dumps({"id": "ID", "status": "ok", "transactions": [row]}).encode())
    )


@pytest.mark.parametrize(
    "at", ["2027-01-15 08:00:00Z", "2027-01-15T08:00:00.000000+00:00", "2027-01-14 22:30:00-09:30"]
)
def test_a_statements_times_are_read_however_they_are_spelt(calling, at):
    assert [entry.at for entry in read_statement(calling, at=at)] == [AT]


@pytest.mark.parametrize(
    "change",
    [
        *(
            {"at": at}
            for at in ("2027-01-15 08:00:00", "15/01/2027", "", 1800000000, "0001-01-01T00:00+01:00")
        ),
        {"amount": 1.5},
        {"call": "win"},
    ],
)
def test_a_row_that_cannot_be_read_is_named_and_never_passed_over(calling, change):
    with pytest.raises(NoAnswer, match=r"cannot be read.*'id': 'win'"):
        read_statement(calling, **change)


def test_the_wallet_is_told_the_decimals(calling):
    heard = []

    async def answer(request):
        heard.append(await request.json())
        return web.json_response({"id": heard[-1]["id"], "status": "ok"})

    app = web.Application()
    app.router.add_post("/debit", answer)
    calling(lambda wallet: wallet.debit(DEBIT), app)
    assert [(each["currency"], each["currency_digits"]) for each in heard] == [("EUR", 2)]
