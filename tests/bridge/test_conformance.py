"""`tableside-bridge test-wallet`, against sound wallets and against the manual's with a breach planted."""

import os
import re
import signal
import threading
from http.server import ThreadingHTTPServer

import pytest
import typer

from controller.bridge.conformance import account, run
from controller.bridge.conformance.rules import AT_ONCE, RULES
from controller.cli import bridge as cli
from drivers.errors import UserError
from simulators.wallet.live import LiveWallet
from tests.support.network.bridge import OPENING_BALANCE, casino_in
from tests.support.printed_code import code_blocks

CONFIG = """
bridge = {{ state_dir = "state" }}
table = {{ url = "http://127.0.0.1:{port}/no-table", token_file = "absent" }}
wallet = {{ url = "http://127.0.0.1:{port}", secret_file = "wallet.secret", timeout_seconds = 60, \
bet_seconds = 0.01 }}
"""  # so each call has one attempt, which may take as long as it likes
OK = {"status": "ok"}


def refusal(reason="no"):
    return {"status": "refused", "reason": reason}


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """A wallet that raises an exception just closes the connection."""


class ManualsWallet:
    """The manual's code, with `edits` to its text. `breach(wallet, call, asked)` may answer in its place."""

    def __init__(self, breach, edits):
        code = code_blocks("integrate/wallet.md", "python")[0].rpartition("HTTPServer((")[0]
        for old, new in edits:
            assert old in code
            code = code.replace(old, new)
        names = {"print": lambda *_, **__: None}
        exec(code.replace('open("wallet.secret", "rb").read()', repr(b"w" * 24)), names)
        self.sound, self.balances, self.booked = names["answer"], names["balances"], names["booked"]
        self.balances.update(ann=900)
        self.seen, self.lock, self.handler = [], threading.Lock(), names["Wallet"]
        self.racers = 0
        self.handler.log_message = lambda *_: None

        def answer(call, asked):
            with self.lock:
                reply = (
                    breach(self, call, asked) or self.check_session(call, asked) or self.sound(call, asked)
                )
                self.seen.append(asked | reply)
                return reply

        names["answer"] = answer

    def check_session(self, call, asked):
        is_checked = call == "balance" or (asked.get("kind") == "stake" and asked["id"] not in self.booked)
        return refusal("session_expired") if is_checked and asked["session"] == "ended" else None

    def has(self, **fields):
        return any(fields.items() <= row.items() for row in self.booked.values())


@pytest.fixture
def tried(tmp_path, capsys, monkeypatch):
    """Returns the exit status, each rule's verdict, what was printed, and the wallet."""
    monkeypatch.setattr(account, "LAG_SECONDS", 0)

    def try_wallet(breach=lambda *_: None, edits=(), only=None, **options):
        monkeypatch.setattr(run, "RULES", [rule for rule in RULES if not only or rule.name in only])
        wallet = ManualsWallet(breach, edits)
        with Server(("127.0.0.1", 0), wallet.handler) as server:
            (tmp_path / "wallet.secret").write_text("w" * 24)
            (tmp_path / "bridge.toml").write_text(CONFIG.format(port=server.server_port))
            threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
            try:
                with pytest.raises(typer.Exit) as ended:
                    cli.test_wallet(tmp_path / "bridge.toml", "ann", "live", **options)
            finally:
                server.shutdown()
        printed = capsys.readouterr().out
        return ended.value.exit_code, verdicts_in(printed), printed, wallet

    return try_wallet


def verdicts_in(printed):
    found = re.findall(r"^(ok|BROKEN|untried) +([a-z-]+):", printed, re.MULTILINE)
    assert [name for _, name in found] == [rule.name for rule in run.RULES]
    return {verdict: {name for each, name in found if each == verdict} for verdict in ("BROKEN", "untried")}


def is_whole(wallet):
    return all(balance == (900 if name == "ann" else 10_000) for name, balance in wallet.balances.items())


def test_the_manuals_wallet_passes_with_three_options_and_no_table(tried):
    status, verdicts, printed, wallet = tried()
    untried = {"decimals", "ended-session", "paid-after-leaving", "commit"}
    assert (status, verdicts, is_whole(wallet)) == (0, {"BROKEN": set(), "untried": untried}, True)
    assert "as the table test-wallet, in minor units of XXX" in printed
    rounds = {(row["round"], row["player"]) for row in wallet.booked.values() if row["call"] == "credit"}
    assert all(wallet.has(round=name, player=player, round_closed=True) for name, player in rounds)


def test_a_strict_wallet_passes_and_sees_only_small_amounts(tried):
    def strict(wallet, call, asked):
        wallet.balances["ann"] += 0 if wallet.seen else 5000
        if (asked["table"], asked["currency"], asked["currency_digits"]) != ("t-1", "JPY", 0):
            return refusal("wrong_currency")
        if asked.get("player", "ann") != "ann":
            return refusal("unknown_player")
        return (
            call != "statement"
            and asked["session"] != "live"
            and wallet.check_session(call, asked | {"session": "ended"})
        )

    status, verdicts, _, wallet = tried(strict, table="t-1", currency="JPY")
    assert (status, verdicts["untried"]) == (0, {"shared-round", "last-money", "commit"})
    assert max(row["amount"] for row in wallet.booked.values()) <= 4
    with pytest.raises(UserError, match=r"nothing was tried.*refused as wrong_currency"):
        tried(strict)


# Breaches


def when(condition, reply):
    """A breach that gives `reply(wallet, call, asked)` to each movement that meets the condition."""
    return lambda wallet, call, asked: (
        "kind" in asked and condition(wallet, asked) and reply(wallet, call, asked)
    )


def refuse(*_):
    return refusal()


def ignore(*_):
    return OK


def book_again(wallet, call, asked):
    return wallet.sound(call, asked | {"id": f"{asked['id']}.{len(wallet.booked)}"})


def raced(wallet, count):
    """Holds the first `count` calls until all are here, so that they race on a machine of any speed."""
    barrier = vars(wallet).setdefault("barrier", threading.Barrier(count))
    wallet.racers += 1
    if wallet.racers > count:
        return False
    wallet.lock.release()
    barrier.wait()
    wallet.lock.acquire()
    return True


def racing_copies(wallet, call, asked):
    is_copy = call == "credit" and raced(wallet, AT_ONCE) and asked["id"] in wallet.booked
    return is_copy and book_again(wallet, call, asked)


def lost_update(wallet, call, asked):
    before = wallet.balances["ann"]
    if call == "debit" and asked["amount"] == 2 and raced(wallet, AT_ONCE):
        wallet.balances["ann"] = before


def stale_funds_check(wallet, call, asked):
    if call == "debit" and raced(wallet, 2):
        wallet.balances["ann"] += asked["amount"]
        wallet.sound(call, asked)
        wallet.balances["ann"] -= asked["amount"]


def lagging(wallet, call, asked):
    """The first balance after a payout does not show it yet."""
    if call == "balance" and wallet.seen and wallet.seen[-1].get("kind") == "payout":
        return OK | {"balance": wallet.balances[asked["player"]] - wallet.seen[-1]["amount"]}
    return None


def closed(wallet, asked, **whose):
    return asked["id"] not in wallet.booked and wallet.has(round=asked["round"], round_closed=True, **whose)


def remembered(wallet, asked):
    return any((each["id"], each["status"]) == (asked["id"], "refused") for each in wallet.seen)


SIGNED = 'not hmac.compare_digest(right, self.headers.get("Tableside-Signature", ""))'
BREACHES = [
    ("amounts", when(lambda w, a: a["kind"] == "refund", lambda w, c, a: w.sound(c, a | {"amount": 2})), []),
    (
        "amounts",
        when(lambda w, a: a["kind"] == "stake" and w.has(bet=a["bet"]) and not w.has(id=a["id"]), ignore),
        [],
    ),
    ("round-end", when(lambda w, a: a["amount"] == 0, refuse), []),
    ("rollback", when(lambda w, a: a["kind"] == "rollback", ignore), []),
    (
        "balance-after",
        None,
        [('"balance_after": balances[player]', '"balance_after": balances[player] - change')],
    ),
    ("unknown-fields", when(lambda w, a: len(a) > 13, refuse), []),
    ("decimals", lambda w, c, a: a["currency_digits"] == 3 and OK | {"balance": 90}, []),
    ("repeats", when(lambda w, a: a["id"] in w.booked and a["kind"] == "payout", book_again), []),
    ("repeats", when(lambda w, a: a["id"] in w.booked, refuse), []),
    ("racing-copies", racing_copies, []),
    ("duplicate-id", when(lambda w, a: a["id"] in w.booked, ignore), []),
    (
        "long-ids",
        None,
        [("    if first :=", '    asked = asked | {"id": asked["id"][:40]}\n    if first :=')],
    ),
    ("racing-debits", lost_update, []),
    ("overdraft", None, [("amount > balances[player]", "False")]),
    ("overdraft", None, [("amount > balances[player]", "False"), ("+= change", "+= max(change, -900)")]),
    ("last-money", stale_funds_check, []),
    (
        "last-money",
        when(lambda w, a: a["kind"] == "stake" and a["amount"] > w.balances[a["player"]], refuse),
        [],
    ),
    ("refusals", when(remembered, refuse), []),
    ("early-rollback", None, [('rolled_back.add(asked["reference"])', "pass")]),
    ("early-rollback", None, [('{"amount": 0}', "asked")]),
    (
        "early-rollback",
        when(lambda w, a: a["kind"] == "rollback" and not w.has(id=a["reference"]), refuse),
        [],
    ),
    (
        "same-reference",
        when(
            lambda w, a: a["kind"] == "correction" and w.has(kind="payout", reference=a["reference"]), ignore
        ),
        [],
    ),
    ("after-the-end", when(lambda w, a: closed(w, a, player=a["player"]), refuse), []),
    ("shared-round", when(lambda w, a: a["kind"] == "payout" and closed(w, a), refuse), []),
    ("ended-session", when(lambda w, a: a["kind"] == "stake", lambda w, c, a: w.sound(c, a)), []),
    ("paid-after-leaving", when(lambda w, a: a["kind"] == "payout" and a["session"] == "ended", refuse), []),
    (
        "signatures",
        None,
        [(SIGNED, f'call != "credit" and {SIGNED}'), ("int(sent)", "int(sent or time.time())")],
    ),
    ("timestamps", None, [("> 300", "> 3600")]),
    ("timestamps", None, [("abs(time.time() - int(sent))", "time.time() - int(sent)")]),
    ("statement", None, [('< asked["to"]', '<= asked["to"]')]),
    ("statement", None, [('row["table"] == asked["table"]', "True")]),
    ("statement", None, [('"amount": amount}', '"amount": amount or asked["amount"]}')]),
    ("commit", lagging, []),
]


@pytest.mark.parametrize(("name", "breach", "edits"), BREACHES, ids=[each[0] for each in BREACHES])
def test_a_planted_breach_is_named_and_the_money_goes_back(tried, name, breach, edits):
    only = None if name in ("long-ids", "same-reference", "shared-round", "commit") else [name]  # for speed
    status, verdicts, printed, wallet = tried(breach or (lambda *_: None), edits, only, ended_session="ended")
    assert (status, name in verdicts["BROKEN"], is_whole(wallet)) == (1, True, True)
    assert next(rule.cost for rule in RULES if rule.name == name) in printed
    assert "Everything was given back" in printed


def test_every_rule_has_a_planted_breach():
    assert {name for name, *_ in BREACHES} == {rule.name for rule in RULES}


# Giving back


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_test_gives_back_and_fails(tried, number):
    def interrupt(wallet, call, asked):
        if call == "debit":  # again and again
            os.kill(os.getpid(), number)

    status, verdicts, _, wallet = tried(interrupt)
    assert (status, verdicts["BROKEN"], is_whole(wallet)) == (1, set(), True)
    assert "statement" in verdicts["untried"]


@pytest.mark.parametrize("kind", ["stake", "payout", "rollback"])
@pytest.mark.parametrize("is_booked", [True, False])
def test_a_call_that_goes_unanswered_is_given_back(tried, kind, is_booked):
    silences = iter([True])

    def lose_one(wallet, call, asked):
        if asked.get("kind") == kind and next(silences, False):
            if is_booked:
                wallet.sound(call, asked)
            raise ConnectionError

    status, _, printed, wallet = tried(lose_one, only=["amounts", "rollback"])
    assert (status, is_whole(wallet), "Everything was given back" in printed) == (1, True, True)


def test_a_session_that_ends_halfway_does_not_keep_the_money(tried):
    def end(wallet, call, asked):
        return (
            len(wallet.booked) > 1
            and asked["session"]
            and wallet.check_session(call, asked | {"session": "ended"})
        )

    status, verdicts, _, wallet = tried(end)
    assert (status, verdicts["BROKEN"], is_whole(wallet)) == (1, set(), True)


def test_what_a_wallet_keeps_is_told_exactly(tried):
    status, _, printed, wallet = tried(
        lambda wallet, call, asked: call in ("credit", "rollback") and refusal()
    )
    now = wallet.balances["ann"]
    assert (status, now < 900) == (1, True)
    assert f"LEFT OVER: ann had 900 before the test, and now has {now}. Give back {900 - now}." in printed


def test_calls_to_a_wallet_that_dies_are_listed(tried):
    def die(wallet, call, asked):
        if wallet.booked:
            raise ConnectionError

    status, _, printed, wallet = tried(die)
    (stake,) = wallet.booked
    assert status == 1
    assert "ann had 900 before the test, and 900 when last read" in printed
    assert f"LEFT OVER: {stake}, a stake of 2 for ann (-2)." in printed
    assert "a rollback of 2 for ann (+2), was not answered and may yet be booked" in printed


def test_a_real_win_during_the_test_is_left_to_the_player(tried):
    def win(wallet, call, asked):
        wallet.balances["ann"] += 500 if asked.get("kind") == "refund" else 0

    status, verdicts, printed, wallet = tried(win)
    assert (status, verdicts["BROKEN"], wallet.balances["ann"]) == (1, set(), 1400)
    assert "LEFT OVER: ann had 900 before the test. A change of +500 is too large" in printed


# The simulated wallet


def test_the_simulated_wallet_passes_with_three_options_and_no_table(tmp_path, capsys):
    with LiveWallet(tmp_path) as wallet:
        (tmp_path / "bridge.toml").write_text(CONFIG.format(port=wallet.port))
        with pytest.raises(typer.Exit, check=lambda ended: ended.exit_code == 0):
            cli.test_wallet(tmp_path / "bridge.toml", "ann", "live")
        assert wallet.balance("ann") == OPENING_BALANCE
    untried = {"decimals", "last-money", "ended-session", "paid-after-leaving", "commit"}
    assert verdicts_in(capsys.readouterr().out) == {"BROKEN": set(), "untried": untried}


@pytest.mark.slow
def test_the_simulated_wallet_passes_in_a_round_which_then_settles_and_reconciles(tmp_path):
    with casino_in(tmp_path) as casino:
        ann, _ = casino.seat(), casino.next_round()
        ann.bet(500)
        casino.wallet.end_session("old")
        whose = ("--player", ann.name, "--session", ann.session, "--ended-session", "old")
        verdicts = verdicts_in(casino.command("test-wallet", *whose))
        assert verdicts == {"BROKEN": set(), "untried": {"decimals", "last-money", "commit"}}
        casino.deal("2", "K", "5")
        casino.wait_until_paid()
        assert casino.wallet.balance(ann.name) == OPENING_BALANCE + 500
        assert casino.reconcile(status=0)["differences"] == []
