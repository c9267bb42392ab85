"""A crowd through the bridge: what its bets share, and who is blamed when they cannot all be served."""

import contextlib
import json
import select
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import pytest

from controller.adapters.http.limits import MAX_REQUESTS_A_PLAYER
from simulators.live import LiveTable, new_id, wait_until
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import OPENING_BALANCE, OPERATOR, PATIENT, Casino
from tests.support.network.lossy_link import LossyLink
from tests.support.system.hanging import stopped

CROWD = 100
CHANGE = b'"route":"bet-changes"'  # in a batch


class WatchedBridge(LiveBridge):
    """Logs each commit. SIGUSR1 and SIGUSR2 make the waits for a turn at the wallet short and long."""

    start_up = """
import signal, sys, apsw
from controller.bridge.money import balances, placing
from controller.cli import bridge

def wait_for_a_turn(seconds):
    placing.TURN_SECONDS = balances.TURN_SECONDS = seconds
    print("Turns take", seconds, file=sys.stderr)

signal.signal(signal.SIGUSR1, lambda *_: wait_for_a_turn(0.05))
signal.signal(signal.SIGUSR2, lambda *_: wait_for_a_turn(60))
apsw.connection_hooks.append(lambda db: db.set_commit_hook(lambda: bool(print("Commit", file=sys.stderr))))
bridge.main()
"""
    program = ("-c", start_up, "run")

    def logged(self, text):
        return self.log_path.read_text().count(text)

    def wait_for_turns(self, patiently):
        before = self.logged("Turns take")
        self.process.send_signal(signal.SIGUSR2 if patiently else signal.SIGUSR1)
        wait_until(lambda: self.logged("Turns take") > before, "the signal")

    def metrics(self):
        lines = self.http.get(f"{self.metrics_url}/metrics").text.splitlines()
        samples = (line.removeprefix("tableside_bridge_").split() for line in lines if line[0] != "#")
        return Counter({name: float(value) for name, value in samples})


@contextlib.contextmanager
def watched_casino(folder, **wallet_keys):
    with (
        LossyLink() as link,
        LiveWallet(folder) as wallet,
        LiveTable(folder, "red_dog", table=OPERATOR) as table,
        WatchedBridge(table, wallet, wallet=PATIENT | wallet_keys, table={"url": link.to(table)}) as bridge,
    ):
        table.open()
        yield Casino(table, link, bridge, wallet)
        assert not bridge.logged("Traceback")


def tap(player, number, stake=500):
    slip = {"id": player.new_id(), "on": "ante", "stake": stake}
    return {"id": player.new_id(), "round": number, "player": player.name, "bets": [slip]}


def calls(call, answer="ok"):
    return f'wallet_calls_total{{answer="{answer}",call="{call}"}}'


# What is shared


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    with watched_casino(tmp_path_factory.mktemp("crowd")) as casino:
        yield casino


def all_at_once(casino, players, bodies):
    """The requests are all waiting before the bridge reads one, however slow this machine is."""
    connections = [HTTPConnection("127.0.0.1", casino.bridge.port) for _ in players]
    with stopped(casino.bridge):
        for connection, player, body in zip(connections, players, bodies, strict=True):
            connection.request(
                "POST", "/v1/bet-changes", json.dumps(body), casino.table.headers(player.token)
            )
    return connections


def replies_to(connections):
    with contextlib.ExitStack() as open_ones:
        return [
            json.load(open_ones.enter_context(contextlib.closing(each)).getresponse()) for each in connections
        ]


def test_a_crowds_taps_share_commits_and_requests_and_cost_one_wallet_call_each(crowded):
    bridge, number = crowded.bridge, crowded.next_round()
    players, asked = [crowded.seat() for _ in range(CROWD)], []
    crowded.wait_until_paid()
    crowded.link.held_stake_outcome = lambda request: asked.append(request.split()[1].partition(b"?")[0])
    commits, before = bridge.logged("Commit"), bridge.metrics()
    with contextlib.ExitStack() as later:
        with stopped(crowded.wallet):
            connections = all_at_once(crowded, players, [tap(each, number) for each in players])
            wait_until(lambda: bridge.metrics()["stakes_under_way"] == CROWD, "every stake")
            wait_until(lambda: unread_requests(crowded.wallet.port) == CROWD, "every debit")
            later.enter_context(stopped(bridge))
        wait_until(lambda: len(crowded.wallet.read("SELECT 1 FROM entries")) >= CROWD, "the wallet's answers")
    accounts = [reply["account"] for reply in replies_to(connections)]

    assert [(each["player"], each["at_stake"], each["balance"]) for each in accounts] == [
        (each.name, 500, OPENING_BALANCE - 500) for each in players
    ]
    requests = Counter(path for path in asked if path != b"/v1/transfers")  # which is read every second
    assert set(requests) <= {b"/v1/token-holders", b"/v1/table", b"/v1/batch"}
    assert requests.total() <= CROWD / 5
    assert bridge.logged("Commit") - commits <= CROWD / 5
    made = bridge.metrics() - before
    assert (made[calls("debit")], made[calls("balance")]) == (CROWD, 0)


def unread_requests(port):
    """Connections to this port that hold data which its server has not read."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    return sum(
        row[1].endswith(f":{port:04X}") and row[3] == "01" and int(row[4][-8:], 16) > 0 for row in rows
    )


@pytest.mark.parametrize("mishap", ["lost_request", "lost_reply", "held"])
def test_each_tap_in_a_batch_that_goes_unanswered_gets_its_own_answer(crowded, mishap):
    number, mishaps = crowded.next_round(), iter([mishap])
    players, stakes = [crowded.seat() for _ in range(6)], [500, 499] * 3  # the table refuses 499
    crowded.link.held_stake_outcome = lambda request: next(mishaps, None) if CHANGE in request else None
    taps = [tap(player, number, stake) for player, stake in zip(players, stakes, strict=True)]
    replies = replies_to(all_at_once(crowded, players, taps))
    assert [reply.get("error") for reply in replies] == [None, "below_minimum"] * 3
    assert next(mishaps, None) is None

    for player in players[1::2]:  # so that the late batch's 499 would now be within the limits
        assert player.bet(500)["status"] == "accepted"
    crowded.link.release()
    crowded.wait_until_paid()
    assert [crowded.wallet.balance(each.name) for each in players] == [OPENING_BALANCE - 500] * 6
    assert [account(each)["at_stake"] for each in players] == [500] * 6


def test_a_bridge_that_is_killed_with_a_batch_on_its_way_shuts_out_all_of_it(crowded):
    number, players = crowded.next_round(), [crowded.seat() for _ in range(6)]
    crowded.link.held_stake_outcome = lambda request: (
        "held" if CHANGE in request else "lost_request" if request.startswith(b"DELETE") else None
    )
    taps = [tap(each, number) for each in players]
    connections = all_at_once(crowded, players, taps)
    wait_until(lambda: len(crowded.records("SELECT 1 FROM stakes WHERE state = 'paid'")) == 6, "the debits")
    crowded.bridge.kill()
    for each in connections:
        each.close()
    crowded.link.held_stake_outcome = lambda request: None
    crowded.bridge.start()
    for each in players:
        each.expect(("stake", -500), ("rollback", 500))
    crowded.link.release()
    assert [account(each)["bets"] for each in players] == [[]] * 6
    assert {
        each.post("bet-changes", **body).json()["error"] for each, body in zip(players, taps, strict=True)
    } == {"interrupted"}


def test_a_token_that_ends_while_the_wallet_is_asked_places_no_bet(crowded):
    ann, number = crowded.seat(), crowded.next_round()
    with stopped(crowded.wallet):
        connections = all_at_once(crowded, [ann], [tap(ann, number)])
        wait_until(lambda: crowded.records("SELECT 1 FROM stakes WHERE player = ?", ann.name), "the stake")
        crowded.table.post("platform", "/v1/player-tokens/end", id=new_id(), player=ann.name)
    assert replies_to(connections)[0]["error"] == "token_ended"
    ann.expect(("stake", -500), ("rollback", 500))


def test_one_player_cannot_fill_a_batch(crowded):
    """Enough copies of a large account would make the reply too long, for everybody who shared it."""
    ann, bob, number = crowded.seat(), crowded.seat(), crowded.next_round()
    players = [ann] * (MAX_REQUESTS_A_PLAYER + 1) + [bob]
    with stopped(crowded.wallet):
        connections = all_at_once(crowded, players, [tap(each, number) for each in players])
        asking = "SELECT 1 FROM stakes WHERE state = 'asking'"
        wait_until(lambda: len(crowded.records(asking)) >= len(players) - 1, "the stakes")
        wait_until(lambda: select.select([each.sock for each in connections], [], [], 0)[0], "a refusal")
    errors = [reply.get("error") for reply in replies_to(connections)]
    assert (Counter(errors), errors[-1]) == ({None: len(players) - 1, "too_many_requests": 1}, None)
    assert account(ann)["at_stake"] == 500 * MAX_REQUESTS_A_PLAYER


def account(player, **query):
    path = f"/v1/players/{player.name}"
    return player.casino.bridge.request(player.token, "GET", path, params=query).raise_for_status().json()


def test_an_account_can_be_read_without_the_wallet(crowded):
    ann, _ = crowded.seat(), crowded.next_round()
    ann.bet(500)
    with stopped(crowded.wallet):
        read = account(ann, wallet=False)
    assert (read["at_stake"], read["balance"]) == (500, None)


def test_a_rollback_is_pending_only_if_its_stake_is_known_to_have_been_taken(crowded):
    ann, _ = crowded.seat(), crowded.next_round()
    crowded.wait_until_paid()
    crowded.wallet.plan("rollback", "error", times=10**6)
    assert ann.bet(499)["reason"] == "below_minimum"
    crowded.wallet.plan("debit", "error")
    crowded.wallet.change(ann.name, 499 - OPENING_BALANCE)
    assert ann.bet(500)["reason"] == "insufficient_funds"
    assert len(crowded.records("SELECT 1 FROM payments WHERE state = 'due'")) == 2
    assert account(ann)["pending"] == 499
    crowded.wallet.plan("rollback", "error", times=0)


# Who is blamed


@pytest.fixture(scope="module")
def one_call_at_once(tmp_path_factory):
    with watched_casino(tmp_path_factory.mktemp("narrow"), calls_at_once=1) as casino:
        yield casino


@pytest.fixture
def narrow(one_call_at_once):
    one_call_at_once.next_round()
    one_call_at_once.wait_until_paid()
    return one_call_at_once


@contextlib.contextmanager
def turn_taken(casino, ask):
    """The wallet has answered, and is now slow to answer the one call that it may have."""
    ask()
    with ThreadPoolExecutor() as pool, stopped(casino.wallet):
        first = pool.submit(ask)
        wait_until(lambda: unread_requests(casino.wallet.port), "the call")
        yield pool
    first.result()


def test_a_bet_that_gets_no_turn_is_refused_as_busy_and_never_reaches_the_wallet(narrow):
    ann, bob, bridge = narrow.seat(), narrow.seat(), narrow.bridge
    bridge.wait_for_turns(patiently=False)
    before = bridge.metrics()
    with turn_taken(narrow, lambda: ann.bet(500)):
        assert bob.bet(500)["reason"] == "bridge_busy"
    narrow.wait_until_paid()
    counted = bridge.metrics() - before
    assert (counted['busy_total{call="debit"}'], counted[calls("debit", "none")]) == (1, 0)
    assert (bob.booked(), ann.booked()) == ([], [("stake", -500)] * 2)
    assert bridge.logged("The bridge is busy") and not bridge.logged("The wallet gave no answer")


def test_a_balance_that_gets_no_turn_is_not_blamed_on_the_wallet(narrow):
    ann, bob = narrow.seat(), narrow.seat()
    narrow.bridge.wait_for_turns(patiently=False)
    with turn_taken(narrow, lambda: account(ann)):
        assert account(bob)["wallet_problem"]["error"] == "bridge_busy"
    assert narrow.bridge.metrics()['busy_total{call="balance"}'] == 1


def test_a_bet_that_waits_past_the_close_is_never_debited(narrow):
    ann, bob = narrow.seat(), narrow.seat()
    narrow.bridge.wait_for_turns(patiently=True)
    number = narrow.table.view["round"]
    with turn_taken(narrow, lambda: ann.bet(500)) as pool:
        waiting = pool.submit(bob.bet, 500)
        wait_until(lambda: narrow.bridge.metrics()["stakes_under_way"] == 2, "both stakes")
        narrow.deal("2")
        wait_until(lambda: ann.bet(2**40, round=number)["reason"] == "betting_closed", "the bridge to know")
    assert waiting.result()["reason"] == "betting_closed"
    narrow.wait_until_paid()
    assert bob.booked() == []


def test_a_failing_wallet_is_blamed_and_only_a_debit_that_was_sent_is_rolled_back(tmp_path):
    with watched_casino(tmp_path, calls_at_once=1, bet_seconds=1) as casino:
        ann, bob, cy, bridge = casino.seat(), casino.seat(), casino.seat(), casino.bridge
        bridge.wait_for_turns(patiently=False)
        casino.wallet.kill()
        assert cy.bet(500)["reason"] == "wallet_unavailable"  # no connection could be made
        casino.wallet.start()
        casino.wallet.plan("debit", "error", times=10**6)
        slips, number = [ann.slip(500), bob.slip(500)], casino.next_round()
        results = bridge.post("platform", "/v1/bets", round=number, bets=slips)["results"]
        assert [each["reason"] for each in results] == ["wallet_unavailable"] * 2  # Bob's got no turn
        assert casino.records("SELECT player, call FROM payments") == [(ann.name, "rollback")]
        assert bridge.metrics()['busy_total{call="debit"}'] == 0
        assert bridge.logged("The wallet gave no answer") and not bridge.logged("The bridge is busy")
