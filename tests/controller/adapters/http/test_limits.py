"""Every limit of the API, against real controllers."""

import contextlib
import itertools
import json
import re
import resource
import ssl
import subprocess
import sys

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.adapters.http import limits
from controller.adapters.http.body import parse_body
from controller.adapters.http.quotas import RateLimit
from controller.adapters.http.settings import tls_context
from controller.core.commands.money import BuyIn
from controller.core.refusal import Refusal
from controller.runtime.inbox import MAX_WAITING
from drivers.errors import ConfigError
from simulators.live import LiveTable, new_id, wait_until
from simulators.setup import write_config
from tests.support.network.api_clients import (
    LimitedTable,
    all_read,
    connect,
    head,
    make_certificate,
    open_files,
    refusal,
    reply_on,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

FILES = 1100  # over the 1,024 that select() can wait on
CAPACITY = FILES - limits.OWN_FILES
BUY_IN = "POST /v1/buy-ins"
CHUNKED = "Transfer-Encoding: chunked"


@contextlib.contextmanager
def running(folder, **options):
    with LimitedTable(folder, **options) as live:
        yield live
        assert live.terminate() == 0
    assert "Traceback" not in live.log_path.read_text()


@pytest.fixture(scope="module", autouse=True)
def room_for_crowds():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))


@pytest.fixture
def unshared(tmp_path):
    """For a test that uses up something which the table is slow to give back."""
    with running(tmp_path, files=FILES) as live:
        yield live


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    lowered = {"MAX_BODY_BYTES_A_ROLE": 3_000_000, "BODY_SECONDS": 600, "MAX_PLAYER_WRITES": 5}
    with running(tmp_path_factory.mktemp("limits"), files=FILES, lowered=lowered) as live:
        yield live


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    lowered = {"BODY_SECONDS": 1, "IDLE_SECONDS": 1, "UNREAD_SECONDS": 1}
    with running(tmp_path_factory.mktemp("impatient"), lowered=lowered) as live:
        live.http.headers["Connection"] = "close"  # or it might reuse one just as the table drops it
        yield live


@pytest.fixture
def keep():
    with contextlib.ExitStack() as held:
        yield held.enter_context


def player_token(table, player=None):
    return table.post("platform", "/v1/player-tokens", player=player or new_id())["token"]


def all_accepted(table, bets):
    results = table.post("platform", "/v1/bets", round=1, bets=bets)["results"]
    return {result["status"] for result in results} == {"accepted"}


def buy_in_body(player):
    return json.dumps({"id": new_id(), "player": player, "amount": 5}).encode()


# Bodies


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_may_be_exactly_as_large_as_the_limit(table, chunked):
    def send(size):
        body = buy_in_body("padded").ljust(size)
        return table.request("platform", "POST", "/v1/buy-ins", content=iter([body]) if chunked else body)

    assert send(limits.MAX_BODY_BYTES).is_success
    assert refusal(send(limits.MAX_BODY_BYTES + 1)) == (413, "too_large")


@pytest.mark.parametrize("connection", ["close", "keep-alive"])
@pytest.mark.parametrize(("who", "status"), [("platform", 413), ("viewer", 403), (None, 401)])
def test_a_client_that_sends_everything_before_it_reads_gets_its_refusal(table, who, status, connection):
    request = head(table, who, BUY_IN, "Content-Length: 20000000", f"Connection: {connection}")
    with connect(table, request + bytes(20_000_000)) as client:
        assert refusal(reply_on(client))[0] == status


def test_a_large_body_is_refused_before_it_is_sent(table):
    request = head(table, "platform", BUY_IN, "Content-Length: 100000000")
    with connect(table, request) as client:
        assert client.recv(12) == b"HTTP/1.1 413"


def test_a_player_has_a_smaller_body(table):
    response = table.request(player_token(table), "POST", "/v1/bets", content=bytes(256_001))
    assert refusal(response) == (413, "too_large")


def test_unfinished_bodies_share_a_bounded_memory_and_give_it_back(table):
    def send_large(who, path):
        return table.request(who, "POST", path, content=b"{}".ljust(1_500_000))

    unfinished = head(table, "platform", BUY_IN, "Content-Length: 2000000") + bytes(1_990_000)
    with connect(table, unfinished) as holder:
        wait_until(lambda: all_read(holder), "the controller to read it")
        busy = send_large("platform", "/v1/buy-ins")
        assert (refusal(busy), busy.headers["Retry-After"]) == ((503, "busy"), "1")
        assert send_large("supervisor", "/v1/table/void").status_code == 422
        table.buy_in("small", 1)
    wait_until(lambda: send_large("platform", "/v1/buy-ins").status_code == 422, "the memory to be free")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (b'{"id": "twice", "player": "p", "amount": 1, "amount": 900}', "same key twice"),
        (b'{"id": "twice", "player": "p", "amount": 1, "\\u0061mount": 900}', "same key twice"),
        (b'{"id": "\\u0022\\u0022", "player": "p\\\\", "amount": 1, "amount": 9}', "same key twice"),
        (b"[" * 1_000_000, "Expected `object`"),
        (b'{"id": ' + b"[" * 1_000_000, "body.id"),
        (b'{"extra": ' + b"[" * 1_000_000, "body.extra"),
        (b'{"' + b"x" * 1_000_000 + b'": 1}', "body.xxx"),
        (b'{"amount": ' + b"9" * 1_000_000 + b"}", "body.amount"),
        (b'{"id": "\\ud800"}', "not JSON"),
        (b'{"id": "\xff"}', "not JSON"),
        (b'{"id": "line\\n"}', "control character"),
        (b'{"amount": NaN}', "not JSON"),
        (b'{"id": "i", "player": "p", "amount": 1e999}', "body.amount"),
    ],
    ids=itertools.count(),
)
def test_json_that_is_ambiguous_or_costly(table, body, said):
    response = table.request("platform", "POST", "/v1/buy-ins", content=body)
    assert refusal(response)[0] == 422
    assert said in response.json()["message"]
    assert len(response.content) < 500


@settings(max_examples=60)
@given(st.text('"\\[]{},:a\N{SNOWMAN}', min_size=1, max_size=6), st.booleans())
def test_text_is_never_mistaken_for_structure(name, escaped):
    text = json.dumps({"id": name, "player": name, "amount": 1}, ensure_ascii=escaped)
    assert parse_body(text.encode(), BuyIn) == BuyIn(id=name, player=name, amount=1)
    with pytest.raises(Refusal, match="twice"):
        parse_body(f'{text[:-1]}, "amount": 2}}'.encode(), BuyIn)


def test_a_key_may_not_repeat_inside_a_bet(table):
    body = b'{"round": 1, "bets": [{"id": "i", "player": "p", "on": "1", "stake": 1, "stake": 900}]}'
    assert refusal(table.request("platform", "POST", "/v1/bets", content=body)) == (422, "bad_json")


def test_the_largest_batch_fits_and_one_more_bet_does_not(table):
    slip = {"player": ",[" * 64, "on": '"' * 128, "stake": 2**53 - 1}
    bets = [{"id": f"{n:\N{SNOWMAN}>128}", **slip} for n in range(1001)]
    assert len(table.post("platform", "/v1/bets", round=1, bets=bets[:1000])["results"]) == 1000
    response = table.request("platform", "POST", "/v1/bets", json={"round": 1, "bets": bets})
    assert refusal(response) == (422, "bad_request")


def test_a_line_break_after_an_id_does_not_name_that_id(table):
    assert refusal(table.request("platform", "DELETE", "/v1/bets/kept%0A"))[0] in (404, 422)
    assert table.request("platform", "GET", "/v1/bets/kept").status_code == 404


# HTTP itself


@pytest.mark.parametrize(
    ("line", "headers", "rest", "expected"),
    [
        ("GET /v1/events", ["Last-Event-ID: \udcff"], b"", (422, "bad_request")),
        ("PUT /v1/table", [], b"", (405, "method_not_allowed")),
        ("GET /static/%00", [], b"", (404, "not_found")),
    ],
    ids=itertools.count(),
)
def test_bad_http_is_refused_in_the_contracts_shape(table, line, headers, rest, expected):
    with connect(table, head(table, "platform", line, *headers) + rest) as client:
        assert refusal(reply_on(client)) == expected


@pytest.mark.parametrize(
    ("line", "headers", "rest", "status"),
    [
        (f"GET /v1/{'x' * limits.MAX_LINE_BYTES}", [], b"", 400),
        ("GET /v1/table", [f"Cookie: {'x' * (limits.MAX_LINE_BYTES + 1)}"], b"", 400),
        ("GET /v1/table", ["A: b"] * limits.MAX_HEADERS, b"", 400),
        (BUY_IN, [CHUNKED], b"not a size\r\n", 400),
        (BUY_IN, ["Content-Length: -1"], b"", 400),
        ("hello", [], b"", 400),
        ("GET /v1/players/\N{SNOWMAN}", [], b"", 400),
    ],
    ids=itertools.count(),
)
def test_bad_http_that_the_server_itself_refuses(table, line, headers, rest, status):
    with connect(table, head(table, "platform", line, *headers) + rest) as client:
        assert reply_on(client).status == status


@pytest.mark.parametrize(("path", "allowed"), [("/v1/bets/a", "DELETE,GET"), ("/static/main.js", "GET,HEAD")])
def test_a_wrong_method_is_told_all_the_right_ones(table, path, allowed):
    assert table.http.put(path).headers["Allow"] == allowed


def test_an_offer_of_http_2_does_not_lose_the_body(table):
    body = buy_in_body("java")
    offer = ("Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAEAAEAA")
    with connect(
        table, head(table, "platform", BUY_IN, *offer, f"Content-Length: {len(body)}") + body
    ) as client:
        assert json.load(reply_on(client))["balance"] == 5


def test_pipelined_requests_are_each_carried_out_once_and_in_order(table):
    bodies = [buy_in_body("piped") for _ in range(20)]
    requests = [head(table, "platform", BUY_IN, f"Content-Length: {len(body)}") + body for body in bodies]
    with connect(
        table, b"".join([*requests, head(table, "viewer", "GET /v1/me", "Connection: close")])
    ) as client:
        balances = re.findall(rb'"balance":(\d+)', client.makefile("rb").read())
    assert list(map(int, balances)) == list(range(5, 105, 5))


# Slow clients


def test_clients_that_never_finish_are_dropped(impatient, keep):
    silent = keep(connect(impatient))
    idle = keep(connect(impatient, head(impatient, "viewer", "GET /v1/me")))
    reply_on(idle).read()
    idle.sendall(b"\r\n")  # not a request, so it does not count as life
    in_head = keep(connect(impatient, b"GET /v1/table HTTP/1.1\r\nHost"))
    in_body = keep(connect(impatient, head(impatient, "platform", BUY_IN, "Content-Length: 9") + b"{"))
    refused = keep(connect(impatient, head(impatient, None, BUY_IN, "Content-Length: 9")))
    assert refusal(reply_on(refused)) == (401, "unauthorized")
    with impatient.events("croupier") as events:
        assert refusal(reply_on(in_body)) == (408, "too_slow")
        assert [client.recv(1) for client in (silent, idle, in_head, in_body, refused)] == [b""] * 5
        impatient.buy_in("heard", 1)
        assert any(event.get("player") == "heard" for event in events)


def test_a_subscriber_that_stops_reading_loses_its_place_and_can_resume(impatient, keep):
    token = player_token(impatient, "a")
    impatient.open()
    impatient.wait_for("betting")
    impatient.buy_in("a", 10**7)
    request = head(impatient, token, "GET /v1/events", "Last-Event-ID: 0")
    streams = [reply_on(keep(connect(impatient, request, receive_buffer=2048))) for _ in range(16)]
    last_seen = int(next(line for line in streams[0] if line.startswith(b"id: "))[4:])

    def has_room_after_more_bets():  # the table takes them all, long after every buffer is full
        bets = [
            {"id": new_id() * 4, "player": "a", "on": str(n % 37), "stake": 1 + 99 * (n < 37)}
            for n in range(1000)
        ]
        impatient.post("platform", "/v1/bets", round=1, bets=bets)
        return impatient.request(token, "GET", "/v1/me").is_success

    assert not has_room_after_more_bets()
    wait_until(has_room_after_more_bets, "a stream to be ended")
    impatient.buy_in("last", 1)
    with impatient.events("croupier", after=last_seen) as events:
        missed = list(itertools.takewhile(lambda event: event.get("player") != "last", events))
    assert [event["seq"] for event in missed] == list(range(last_seen + 1, last_seen + 1 + len(missed)))


# Crowds


def test_idle_connections_cost_the_journal_and_the_device_nothing(table, keep, monkeypatch):
    # This client keeps its connection however long the flood takes, since a new one would not get in.
    lasting = httpx.Client(
        base_url=table.url, timeout=60, trust_env=False, limits=httpx.Limits(keepalive_expiry=None)
    )
    monkeypatch.setattr(table, "http", keep(lasting))
    table.wait_for_device()
    with contextlib.ExitStack() as flood:
        for _ in range(FILES + 100):
            flood.enter_context(connect(table, b"GET /"))
        assert len(open_files(table)) < 32
        table.unplug()
        wait_until(lambda: not table.view["device"]["connected"], "the wheel to be missed")
        table.plug()
        table.wait_for_device()
        table.buy_in("served", 1)
        assert table.get("/v1/rounds")["rounds"] == []

    def a_newcomer_gets_in():
        with contextlib.suppress(OSError), connect(table, head(table, "supervisor", "GET /v1/rounds")) as new:
            return reply_on(new).status == 200
        return False

    wait_until(a_newcomer_gets_in, "room for a connection")
    assert f"room for {CAPACITY} connections" in table.log_path.read_text()


def test_one_player_cannot_take_every_connection(table, keep):
    tokens = [player_token(table, "greedy") for _ in range(2)]
    streams = [keep(connect(table, head(table, tokens[n % 2], "GET /v1/events"))) for n in range(16)]
    assert {stream.recv(12) for stream in streams} == {b"HTTP/1.1 200"}
    assert refusal(table.request(tokens[0], "GET", "/v1/table")) == (429, "too_many_requests")
    assert table.request(player_token(table), "GET", "/v1/table").is_success
    streams[0].close()
    wait_until(lambda: table.request(tokens[0], "GET", "/v1/table").is_success, "room for the player")


def test_one_player_cannot_flood_the_journal(table):
    issued = table.post("platform", "/v1/player-tokens", player="restless")
    paths = [f"/v1/bets/{issued['id_prefix']}{number}" for number in range(6)]
    assert [table.request(issued["token"], "DELETE", path).status_code for path in paths] == [200] * 5 + [429]
    assert table.get("/v1/players/restless", issued["token"])["balance"] == 0


def test_viewers_and_players_leave_room_for_the_staff(unshared, keep):
    table = unshared
    streams = [
        keep(connect(table, head(table, "viewer", "GET /v1/events")))
        for _ in range(int(CAPACITY * limits.PUBLIC_SHARE))
    ]
    for stream in streams:
        stream.recv(12)
    assert refusal(table.request(player_token(table), "GET", "/v1/me")) == (503, "too_many_connections")
    for role in ("platform", "croupier", "supervisor"):
        assert reply_on(keep(connect(table, head(table, role, "GET /v1/table")))).status == 200


def test_no_role_can_fill_the_tables_queue():
    assert sum(limits.AT_ONCE.values()) <= MAX_WAITING


def test_downloads_that_nobody_reads_hold_none_of_the_tables_files(table, keep):
    request = head(table, None, "GET /docs/swagger-ui-bundle.js")
    for client in [keep(connect(table, request, receive_buffer=2048)) for _ in range(100)]:
        client.recv(1)
    assert len(open_files(table)) < 32
    assert table.http.get("/croupier").is_success


# Signing in


def test_an_address_that_keeps_failing_gets_429_but_known_tokens_still_work(unshared):
    table = unshared
    statuses = [table.request(f"guess-{n}", "GET", "/v1/me").status_code for n in range(60)]
    response = table.request("guess", "GET", "/v1/me")
    assert (set(statuses), refusal(response)) == ({401}, (429, "too_many_failures"))
    assert 1 <= int(response.headers["Retry-After"]) <= 60
    assert table.get("/v1/me", player_token(table, "known"))["name"] == "known"


def test_counts_are_forgotten_in_time_and_in_a_crowd(monkeypatch):
    monkeypatch.setattr(limits, "RATE_SECONDS", 0.5)
    monkeypatch.setattr(limits, "MAX_COUNTED", 3)
    rate = RateLimit(2, "too_many", "")

    def allowed(key):
        with contextlib.suppress(Refusal):
            return rate.count(key) >= 0
        return False

    assert [*map(allowed, "aaaba")] == [True, True, False, True, False]
    assert [*map(allowed, "cdeaaa")] == [True] * 5 + [False]
    wait_until(lambda: allowed("a"), "the period to end")


# TLS


def test_tls(tmp_path, keep):
    pair = make_certificate(tmp_path)
    trust = ssl.create_default_context(cafile=pair["tls_cert"])
    with running(tmp_path, api=pair) as live:
        silent = keep(connect(live))
        options = {"base_url": live.url, "headers": live.headers("platform"), "trust_env": False}
        with httpx.Client(verify=trust, timeout=60, **options) as client:
            assert client.post("/v1/buy-ins", content=bytes(5_000_000)).status_code == 413
            assert client.post("/v1/buy-ins", content=buy_in_body("a")).json()["balance"] == 5
        with live.events(after=0) as events:
            assert next(events)["type"] == "journal_created"
        with pytest.raises(ssl.SSLCertVerificationError):
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_socket(connect(live), server_hostname="127.0.0.1")
        with connect(live, head(live, "viewer", "GET /v1/table")) as plain:
            assert not plain.recv(100).startswith(b"HTTP")
        silent.close()


@pytest.mark.parametrize("form", ["genrsa -traditional", "ecparam -name prime256v1 -genkey"])
def test_tls_with_a_key_in_an_older_form_and_tls_1_2(tmp_path, form):
    key, cert = str(tmp_path / "old.key"), str(tmp_path / "old.crt")
    for words in (f"{form} -out {key}", f"req -x509 -key {key} -subj /CN=table -out {cert}"):
        subprocess.run(["openssl", *words.split()], check=True, capture_output=True)
    older = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    older.check_hostname, older.verify_mode, older.maximum_version = (
        False,
        ssl.CERT_NONE,
        ssl.TLSVersion.TLSv1_2,
    )
    with (
        running(tmp_path, api={"tls_cert": cert, "tls_key": key}) as live,
        older.wrap_socket(connect(live)) as client,
    ):
        assert client.version() == "TLSv1.2"


@pytest.mark.parametrize("key", ["other.key", "missing.key", "table.crt"])
def test_a_key_that_does_not_fit_the_certificate(tmp_path, key):
    make_certificate(tmp_path, "other")
    api = make_certificate(tmp_path) | {"tls_key": str(tmp_path / key)}
    with pytest.raises(ConfigError, match=r"api\.tls_key"):
        tls_context(LiveTable(tmp_path, api=api).config.api)


def test_plain_http_beyond_loopback_must_be_asked_for(tmp_path):
    api = {"listen": "0.0.0.0:8750"}  # only read, never bound
    with pytest.raises(ConfigError, match="in the clear"):
        write_config(tmp_path, "roulette", {"api": api})
    for remedy in ({"allow_plain_http": True}, make_certificate(tmp_path)):
        assert not write_config(tmp_path, "roulette", {"api": api | remedy}).api.listen.is_loopback
