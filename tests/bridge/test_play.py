"""One table, bridge and wallet serve all of these. Each test has a new round and new players."""

import json
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx
import pytest
import typer

from controller.bridge.peers.wallet import REFUSALS
from controller.cli import bridge as cli
from drivers.errors import UserError
from simulators.live import new_id, wait_until
from tests.support.network.bridge import OPENING_BALANCE, casino_in, hours_ago
from tests.support.network.monitoring import SHIPPED

LOSS = ("2S", "KH", "AD")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with casino_in(tmp_path_factory.mktemp("bridge")) as casino:
        yield casino


@pytest.fixture
def link(running):
    return running.link


@pytest.fixture
def casino(running, link):
    link.held_stake_outcome = lambda request: None
    running.next_round()
    return running


@pytest.fixture
def ann(casino):
    return casino.seat()


BETS, DECISIONS = b'"route":"bets"', b'"route":"decisions"'  # in a batch


def once(held_stake_outcome, mark):
    fates = iter([held_stake_outcome])
    return lambda request: next(fates, None) if mark in request else None


def account_of(player):
    return player.casino.bridge.get(f"/v1/players/{quote(player.name, safe='')}", player.token)


def waiting_for(player, capsys):
    cli.waiting(player.casino.bridge.config_path, as_json=True)
    return [each for each in json.loads(capsys.readouterr().out)["waiting"] if each["player"] == player.name]


def differences_for(player, capsys):
    with pytest.raises(typer.Exit) as ended:
        cli.reconcile(player.casino.bridge.config_path, "today", day_starts=hours_ago(), as_json=True)
    differences = json.loads(capsys.readouterr().out)["differences"]
    assert ended.value.exit_code == bool(differences)
    return [each for each in differences if each["player"] == player.name]


def test_a_winner_is_credited_and_a_loser_is_told_that_the_round_is_over(casino, ann, capsys):
    bob, bet = casino.seat(), ann.bet(500)["id"]
    assert account_of(ann)["balance"] == OPENING_BALANCE - 500
    casino.deal("2", "K", "5")
    assert account_of(ann)["at_stake"] == 0
    ann.expect(("stake", -500), ("payout", 1000))
    casino.table.wait_for("betting")
    bob.bet(600)
    casino.deal("2", "K", "A")
    bob.expect(("stake", -600), ("round_end", 0))
    debit, credit = casino.wallet.read("SELECT * FROM entries WHERE bet = ? ORDER BY n", bet)
    assert (credit["reference"], credit["round"], credit["round_closed"]) == (debit["id"], debit["round"], 1)
    assert differences_for(ann, capsys) == []


def test_a_raise_is_debited_once_for_each_bet(casino, ann, link):
    first, _ = ann.bet(500), ann.bet(200)
    casino.deal("2", "K")
    link.held_stake_outcome = once("lost_reply", DECISIONS)
    decision = {"id": ann.new_id(), "bet": first["id"], "choice": "raise"}
    assert [ann.post("decisions", **decision).json()["cost"] for _ in range(2)] == [700, 700]
    assert ann.post("decisions", **decision | {"id": ann.new_id()}).json()["error"] == "already_decided"
    casino.deal("5")
    wait_until(lambda: casino.wallet.balance(ann.name) == OPENING_BALANCE + 1400, "both payouts")
    assert sorted(amount for _, amount in ann.booked()) == [-500, -500, -200, -200, 800, 2000]


def test_a_raise_that_the_wallet_covers_only_in_part_is_not_made(casino, ann):
    first, _ = ann.bet(500), ann.bet(500)
    casino.wallet.change(ann.name, 1000 + 600 - OPENING_BALANCE)
    casino.deal("2", "K")
    refused = ann.post("decisions", id=ann.new_id(), bet=first["id"], choice="raise").json()
    assert refused == {"error": "insufficient_funds", "message": REFUSALS["insufficient_funds"]}
    ann.expect(*[("stake", -500)] * 3, ("rollback", 500))
    assert ann.post("decisions", id=ann.new_id(), bet=first["id"], choice="call").json()["cost"] == 0


def test_a_change_of_bets_is_whole_or_not_made(casino, ann):
    old, number = ann.bet(500)["id"], casino.table.view["round"]

    def change(stake):
        bets = [{"id": ann.new_id(), "on": "ante", "stake": stake}]
        return ann.post(
            "bet-changes", id=ann.new_id(), round=number, player=ann.name, withdraw=[old], bets=bets
        )

    assert change(100).json()["error"] == "below_minimum"
    assert [bet["stake"] for bet in change(700).json()["account"]["bets"]] == [700]
    wait_until(lambda: len(ann.booked()) == 5, "the refund")
    assert account_of(ann)["balance"] == OPENING_BALANCE - 700


def test_a_bet_that_the_table_refuses_is_rolled_back_and_a_hopeless_one_is_never_debited(casino, ann):
    assert ann.bet(500, on="no such bet")["reason"] == "unknown_bet"
    assert ann.bet(2**53 - 1)["reason"] == "above_maximum"
    assert ann.bet(500, round=10**6)["reason"] == "wrong_round"
    assert ann.bet(499)["reason"] == "below_minimum"
    ann.expect(("stake", -499), ("rollback", 499))


def test_a_bet_that_is_late_once_it_is_paid_is_rolled_back(casino, ann, link):
    def close_betting_first(request):
        if BETS in request:
            casino.deal("2")

    link.held_stake_outcome = close_betting_first
    assert ann.bet(500)["reason"] == "betting_closed"
    ann.expect(("stake", -500), ("rollback", 500))


def test_copies_of_a_bet_are_debited_once(casino, ann):
    bet = ann.new_id()
    with ThreadPoolExecutor() as pool:
        assert {each["status"] for each in pool.map(lambda _: ann.bet(500, id=bet), range(5))} == {"accepted"}
    assert ann.bet(600, id=bet)["reason"] == "id_conflict"
    assert casino.bridge.request(ann.token, "DELETE", f"/v1/bets/{bet}").json()["status"] == "withdrawn"
    ann.expect(("stake", -500), ("refund", 500))


@pytest.mark.parametrize("mishap", ["error", "error_after", "lost_reply"])
def test_a_call_without_an_answer_is_sent_again_with_its_id(casino, ann, mishap):
    casino.wallet.plan("debit", mishap, 2)
    assert ann.bet(500)["status"] == "accepted"
    casino.wait_until_paid()
    casino.wallet.plan("credit", mishap, 2)
    casino.deal("2", "K", "5")
    ann.expect(("stake", -500), ("payout", 1000))
    casino.wait_until_paid()
    assert casino.wallet.balance(ann.name) == OPENING_BALANCE + 500


def test_a_bet_whose_reply_is_lost_stands(casino, ann, link):
    link.held_stake_outcome = once("lost_reply", BETS)
    assert ann.bet(500)["status"] == "accepted"
    assert link.held_stake_outcome(BETS) is None  # it has been used
    assert (account_of(ann)["at_stake"], ann.booked()) == (500, [("stake", -500)])


def test_a_bet_of_unknown_fate_is_blocked_before_it_is_rolled_back(casino, ann, link):
    booked_at_the_block = []

    def held_stake_outcome(request):
        if request.startswith(b"DELETE"):
            booked_at_the_block.append(ann.booked())
        return "held" if BETS in request else None

    link.held_stake_outcome, bet = held_stake_outcome, ann.new_id()
    assert wait_until(lambda: _patiently(ann.bet, 500, id=bet), "its fate")["reason"] == "table_unavailable"
    ann.expect(("stake", -500), ("rollback", 500))
    assert booked_at_the_block == [[("stake", -500)]]
    late = link.release()
    assert late and all(b'"reason":"withdrawn"' in reply for reply in late)


@pytest.mark.slow
def test_a_bet_that_overtakes_the_block_of_its_id_stands(casino, ann, link):
    arrived = []

    def held_stake_outcome(request):
        if request.startswith(b"DELETE") and not arrived:
            arrived.append(threading.Thread(target=link.release))
            arrived[0].start()
        if request.startswith(b"DELETE"):
            return "lost_request" if arrived[0].is_alive() else None
        return "held" if BETS in request else None

    link.held_stake_outcome, bet = held_stake_outcome, ann.new_id()
    assert wait_until(lambda: _patiently(ann.bet, 500, id=bet), "its fate")["status"] == "accepted"
    assert (account_of(ann)["at_stake"], ann.booked()) == (500, [("stake", -500)])


def _patiently(ask, *given, **named):
    try:
        return ask(*given, **named)
    except httpx.HTTPStatusError as error:
        assert error.response.status_code == 503


def test_an_ended_session_cannot_bet_and_is_still_paid(casino, ann):
    ann.bet(500)
    casino.wallet.end_session(ann.session)
    assert ann.bet(500)["message"] == REFUSALS["session_expired"]
    account = account_of(ann)
    assert (account["balance"], account["wallet_problem"]["error"]) == (None, "session_expired")
    casino.deal("2", "K", "5")
    ann.expect(("stake", -500), ("payout", 1000))


def test_a_correction_that_cannot_be_covered_waits_for_a_person_and_holds_up_nobody(casino, ann, capsys):
    bob, number, config = casino.seat(), casino.table.view["round"], casino.bridge.config_path
    ann.bet(500), bob.bet(500)
    casino.deal("2", "K", "5")
    ann.expect(("stake", -500), ("payout", 1000))
    casino.wallet.change(ann.name, -OPENING_BALANCE)
    casino.correct(number, *LOSS)
    casino.correct(number)  # its 500 must not be paid on top of the 1,000 that was never taken back
    bob.expect(("stake", -500), ("payout", 1000), ("correction", -1000), ("correction", 500))
    wait_until(lambda: len(waiting_for(ann, capsys)) == 2, "both to wait")
    first, second = waiting_for(ann, capsys)
    assert [(each["amount"], each["reason"]) for each in (first, second)] == [
        (-1000, "insufficient_funds"),
        (500, "behind"),
    ]
    assert (
        "tableside_bridge_payments_waiting 2.0"
        in casino.bridge.http.get(f"{casino.bridge.metrics_url}/metrics").text
    )
    unpaid = differences_for(ann, capsys)
    assert [(each["problem"], each["id"]) for each in unpaid] == [
        ("not_in_wallet", first["id"]),
        ("not_in_wallet", second["id"]),
    ]
    assert "waits for a person" in unpaid[0]["remark"]

    with pytest.raises(UserError, match="nothing was changed"):
        cli.retry(config, [first["id"], "a typo"])
    casino.wallet.change(ann.name, 500)
    cli.retry(config, [second["id"], first["id"]])
    ann.expect(("stake", -500), ("payout", 1000), ("correction", -1000), ("correction", 500))


def test_a_bet_that_went_round_the_bridge_is_not_paid_without_a_person(casino, ann, capsys):
    casino.table.bet(ann.name, "ante", 500)
    casino.deal("2", "K", "5")
    wait_until(lambda: len(waiting_for(ann, capsys)) == 2, "both to wait")
    assert [(each["amount"], each["reason"]) for each in waiting_for(ann, capsys)] == [
        (-500, "not_debited"),
        (1000, "not_debited"),
    ]
    cli.dismiss(casino.bridge.config_path, "a test bet", reason="not_debited")
    assert capsys.readouterr().out == "2 dismissed.\n"
    assert ["dismissed: a test bet" in each["remark"] for each in differences_for(ann, capsys)] == [
        True,
        True,
    ]
    assert ann.booked() == []


def test_reconciling_names_a_credit_that_the_wallet_booked_twice(casino, ann, capsys):
    ann.bet(500)
    casino.wait_until_paid()
    casino.wallet.plan("credit", "book_twice")
    casino.deal("2", "K", "5")
    ann.expect(("stake", -500), ("payout", 1000), ("payout", 1000))
    (found,) = differences_for(ann, capsys)
    assert (found["problem"], found["at_table"], found["in_wallet"]) == ("booked_twice", 0, 1000)


def test_a_bridge_that_is_killed_after_a_debit_gives_it_back_and_pays_what_it_missed(casino, ann):
    bob, bet = casino.seat(), ann.new_id()
    bob.bet(500)
    casino.wallet.plan("debit", "slow_reply", seconds=600)
    betting = threading.Thread(target=pytest.raises, args=(httpx.TransportError, ann.bet, 500, "ante", bet))
    number = casino.table.view["round"]
    betting.start()
    ann.expect(("stake", -500))
    casino.bridge.kill()
    betting.join()
    casino.deal("2", "K", "5")
    casino.bridge.start()
    ann.expect(("stake", -500), ("rollback", 500))
    bob.expect(("stake", -500), ("payout", 1000))
    assert ann.bet(500, id=bet, round=number)["reason"] == "interrupted"


def test_the_bridge_lends_nobody_its_own_rights(casino, ann):
    bob, bridge, number = casino.seat(), casino.bridge, casino.table.view["round"]
    bobs_bet = bob.bet(500)["id"]
    slip = ann.slip(500)
    change = {"id": ann.new_id(), "round": number, "player": ann.name}
    own_slip = {"id": ann.new_id(), "on": "ante", "stake": 500}
    no_session = casino.table.post("platform", "/v1/player-tokens", player=ann.name)["token"]
    for who, request, body, error in (
        (ann.token, "POST bets", {"round": number, "bets": [slip | {"player": bob.name}]}, "forbidden"),
        (ann.token, "POST bets", {"round": number, "bets": [slip | {"id": bob.new_id()}]}, "forbidden"),
        (ann.token, "POST bet-changes", change | {"withdraw": [bobs_bet], "bets": [own_slip]}, "forbidden"),
        (
            ann.token,
            "POST decisions",
            {"id": ann.new_id(), "bet": bobs_bet, "choice": "raise"},
            "unknown_bet",
        ),
        (ann.token, "POST player-tokens", {"player": bob.name, "session": "x"}, "forbidden"),
        (ann.token, f"GET players/{quote(bob.name)}", None, "forbidden"),
        (ann.token, "GET transfers", None, "forbidden"),
        (no_session, "POST bets", {"round": number, "bets": [slip]}, "no_session"),
        ("platform", "POST batch", {"requests": []}, "no_batches"),
        ("viewer", "POST bets", {"round": number, "bets": [slip]}, "forbidden"),
        (new_id(), "POST bets", {"round": number, "bets": [slip]}, "unauthorized"),
        (new_id(), "GET table", None, "unauthorized"),
    ):
        method, route = request.split()
        assert bridge.request(who, method, f"/v1/{route}", json=body).json()["error"] == error, request
    ann.post("player-requests", id=ann.new_id(), player=ann.name, request="leave")
    assert ann.post("bets", round=number, bets=[slip]).status_code == 401
    assert (ann.booked(), bob.booked()) == ([], [("stake", -500)])


@pytest.mark.parametrize(
    ("body", "status"),
    [
        *((b"", 422), (b"{", 422), (b"[]", 422), (b"null", 422), (b"\xff", 422), (b"[" * 100_000, 422)),
        (rb'{"round": 1, "bets": [{"id": "\ud800", "player": "a", "on": "ante", "stake": 1}]}', 422),
        (b'{"round": 1, "bets": [{"id": "a", "player": "a", "on": "ante", "stake": -500}]}', 422),
        (b" " * 2_000_001, 413),
    ],
    ids=range(9),
)
def test_a_bad_body_gets_a_clear_refusal(running, body, status):
    for route in ("bets", "bet-changes", "decisions", "player-tokens"):
        reply = running.bridge.request("platform", "POST", f"/v1/{route}", content=body)
        assert (reply.status_code, set(reply.json())) == (status, {"error", "message"})


def test_each_limit_on_a_request_is_refused_as_the_manual_says(casino, ann):
    def status(method, path, **options):
        return casino.bridge.request(ann.token, method, path, **options).status_code

    assert status("POST", "/v1/player-requests", content=b" " * 256_001) == 413
    assert status("GET", "/v1/table?" + "x" * 8200) == 400
    hopeless = [ann.slip(500, on="nothing") for _ in range(700)]
    assert [status("POST", "/v1/bets", json={"round": 1, "bets": hopeless}) for _ in range(2)] == [200, 429]


def test_the_alerts_ask_only_for_metrics_that_exist(running):
    exposed = running.bridge.http.get(f"{running.bridge.metrics_url}/metrics").text
    names = set(re.findall(r"^tableside_bridge_(\w+)", exposed, re.MULTILINE)) - {"wallet_calls_created"}
    assert set(re.findall(r"tableside_bridge_(\w+)", (SHIPPED / "bridge-alerts.yml").read_text())) <= names


def test_a_token_that_ends_while_its_bet_arrives_is_not_debited(casino, link, ann):
    admitted, ended = threading.Event(), threading.Event()
    link.held_stake_outcome = lambda request: admitted.set() if b"/v1/token-holders" in request else None
    body = json.dumps({"round": casino.table.view["round"], "bets": [ann.slip(500)]}).encode()

    def slowly():
        yield body[:5]
        ended.wait()
        yield body[5:]

    with ThreadPoolExecutor() as pool:
        reply = pool.submit(casino.bridge.request, ann.token, "POST", "/v1/bets", content=slowly())
        try:
            assert admitted.wait(60)
            casino.table.post("platform", "/v1/player-tokens/end", id=new_id(), player=ann.name)
        finally:
            ended.set()
    assert (reply.result().status_code, ann.booked()) == (401, [])


def test_the_table_is_asked_once_for_a_screens_file_and_each_time_for_its_page(casino, link):
    asked, http = [], casino.bridge.http
    link.held_stake_outcome = lambda request: asked.append(request.split()[1].decode())
    for encoding in ("gzip", "identity") * 2:
        path = "/" + re.search(r'src="(static/[^"]+)"', http.get("/terminal").text)[1]
        ours, theirs = (
            each.get(path, headers={"Accept-Encoding": encoding}) for each in (http, casino.table.http)
        )
        assert ours.content == theirs.content
        assert {**ours.headers, "date": ""} == {**theirs.headers, "date": ""}
    assert (asked.count("/terminal"), asked.count(path)) == (4, 2)


def test_sighup_leaves_a_bridge_without_a_certificate_running(casino, ann):
    casino.bridge.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "no certificate" in casino.bridge.log_path.read_text(), "the log's line")
    assert ann.bet(500)["status"] == "accepted"
