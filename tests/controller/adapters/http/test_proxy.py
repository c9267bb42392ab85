"""A table behind real nginx, under a path prefix, and used by a page from another origin."""

import contextlib
import http.server
import itertools
import json
import re
import threading

import pytest
from playwright.sync_api import expect

from controller.adapters.http import limits
from controller.adapters.http.access import Tokens
from controller.core.refusal import Refusal
from drivers.errors import ConfigError
from simulators.live import free_ports, new_id, wait_until
from simulators.setup import write_config
from tests.support.network.api_clients import LONG_ROUNDS, connect, head, refusal, reply_on
from tests.support.network.nginx import ProxiedTable
from tests.support.screens.browser import Screens, chromium, figure, fresh_round, tap_between

pytestmark = pytest.mark.integration("nginx")

OTHER_PAGE = """async ([url, token]) => {
  const post = (route, body) => fetch(`${url}/v1/${route}`, {
    method: "POST", body: JSON.stringify(body),
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
  }).then((response) => response.json());
  const { ticket } = await post("stream-tickets");
  const stream = new EventSource(`${url}/v1/events?ticket=${ticket}`);
  await new Promise((resolve) => (stream.onopen = resolve));
  post("buy-ins", { id: "from-a-page", player: "far", amount: 7 });
  return new Promise((resolve) => (stream.onmessage = ({ data }) => resolve(JSON.parse(data))));
}"""


@pytest.fixture(scope="module")
def origins():
    """Two servers of an empty page. The table allows the first."""

    class Page(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>operator")

    with contextlib.ExitStack() as held:
        ports = free_ports(2)
        for port in ports:
            server = held.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", port), Page))
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            held.callback(server.shutdown)
        yield [f"http://127.0.0.1:{port}" for port in ports]


@pytest.fixture(scope="module")
def table(tmp_path_factory, origins):
    changes = {"client_header_timeout 20s": "client_header_timeout 1s", "connections 200": "connections 5"}
    api = {"allowed_origins": [origins[0].upper() + "/"]}
    with ProxiedTable(tmp_path_factory.mktemp("proxy"), changes=changes, api=api, table=LONG_ROUNDS) as live:
        live.open()
        yield live
    assert "Traceback" not in live.log_path.read_text()


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def test_the_screens_and_the_docs_work_under_a_prefix(table, browser):
    screens, asked = Screens(browser, table, ignore_https_errors=True), []
    screens.context.on("response", lambda response: asked.append((response.url, response.status)))
    terminal = screens.seat("near", 10_000)
    tap_between(terminal, "17")
    expect(figure(terminal, "On the table")).to_have_text("1.00")
    chooser = screens.visit("")
    chooser.get_by_role("link", name="Pit").click()
    expect(chooser.get_by_role("heading", name="Pit")).to_be_visible()
    docs = screens.visit("/docs")
    docs.locator("button.authorize").click()
    docs.locator(".auth-container input").fill(table.tokens["supervisor"])
    docs.locator(".auth-btn-wrapper button.authorize").click()
    docs.locator("button.btn-done").click()
    docs.locator('[data-path="/v1/me"]').click()
    docs.locator("button.try-out__btn").click()
    docs.locator("button.execute").click()
    expect(docs.locator(".live-responses-table")).to_contain_text('"pit-1"')
    screens.context.close()
    assert [each for each in asked if each[1] >= 400 or not each[0].startswith(table.url)] == []
    assert screens.mishaps == []


def test_only_a_page_from_an_allowed_origin_can_use_the_api_and_the_stream(table, browser, origins):
    page = browser.new_page(ignore_https_errors=True)
    page.goto(origins[1])
    with pytest.raises(Exception, match="Failed to fetch"):
        page.evaluate(OTHER_PAGE, [table.url, table.tokens["platform"]])
    page.goto(origins[0])
    event = page.evaluate(OTHER_PAGE, [table.url, table.tokens["platform"]])
    page.close()
    assert (event["type"], event["player"]) == ("bought_in", "far")
    log = wait_until(lambda: re.search(r"(?s).*/v1/events.*", table.access_log.read_text()), "the log")[0]
    assert "ticket=" not in log


@pytest.mark.parametrize("origin", ["*", "casino.example", "https://casino.example/lobby", "null"])
def test_an_origin_is_a_scheme_and_a_host(tmp_path, origin):
    with pytest.raises(ConfigError, match=r"api\.allowed_origins\[1\]: write a scheme"):
        write_config(tmp_path, "roulette", {"api": {"allowed_origins": [origin]}})


def test_a_ticket_opens_the_stream_and_nothing_else_and_ends_with_its_token(table):
    token = table.post("platform", "/v1/player-tokens", player="brief")["token"]
    ticket = {"ticket": table.post(token, "/v1/stream-tickets")["ticket"]}
    assert refusal(table.http.get("/v1/me", params=ticket)) == (401, "unauthorized")
    assert refusal(table.request(ticket["ticket"], "GET", "/v1/events")) == (401, "unauthorized")
    assert refusal(table.http.get("/v1/events", params={"ticket": token})) == (401, "unauthorized")
    with table.http.stream("GET", "/v1/events", params={**ticket, "after": 0}) as stream:
        table.post("platform", "/v1/player-requests", id=new_id(), player="brief", request="leave")
        events = [json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:")]
    assert {event.get("player", "brief") for event in events} == {"brief"}
    assert refusal(table.http.get("/v1/events", params=ticket)) == (401, "unauthorized")


def test_tickets_expire_and_are_bounded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TICKETS", 2)
    monkeypatch.setattr(limits, "TICKET_SECONDS", 0.5)
    tokens = Tokens([], journal=None)
    first, _ = (tokens.issue_ticket("digest") for _ in range(2))
    assert tokens.digest_behind(first) == "digest"
    with pytest.raises(Refusal, match="Too many tickets"):
        tokens.issue_ticket("digest")
    wait_until(lambda: tokens.digest_behind(first) == "", "the ticket to expire")
    assert tokens.digest_behind(tokens.issue_ticket("later")) == "later"


def test_failed_sign_ins_count_against_the_forwarded_address_which_a_client_cannot_choose(table):
    with table.client_at("127.0.0.2") as guesser, table.client_at("127.0.0.3") as neighbour:
        for number in range(limits.MAX_FAILURES + 1):
            headers = table.headers("guess") | {"X-Forwarded-For": f"127.0.1.{number}"}
            last = guesser.get("/v1/me", headers=headers)
        assert refusal(last) == (429, "too_many_failures")
        assert refusal(neighbour.get("/v1/me", headers=table.headers("guess"))) == (401, "unauthorized")


def test_names_pass_through_unchanged(table):
    names = ["x/../y", "y", "a//b", "\N{SNOWMAN} ?#%"]
    for amount, name in enumerate(names, 1):
        table.buy_in(name, amount)
    assert [table.balance(name) for name in names] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("line", "headers", "expected"),
    [
        ("POST /v1/bets", ["Content-Length: 2000001"], (413, "too_large")),
        (f"GET /v1/{'x' * 20_000}", [], (414, "url_too_long")),
        ("GET /v1/table", [f"Cookie: {'x' * 100_000}"], (431, "headers_too_large")),
        ("POST /v1/bets", ["Content-Length: -1"], (400, "bad_http")),
    ],
    ids=itertools.count(),
)
def test_nginx_refuses_in_the_apis_shape(table, line, headers, expected):
    with connect(table, head(table, "platform", line, *headers)) as client:
        assert refusal(reply_on(client)) == expected


def test_a_client_that_never_finishes_its_head_is_dropped(table):
    with connect(table, b"GET / HTTP/1.1\r\nHost") as client, contextlib.suppress(ConnectionResetError):
        assert client.recv(1) == b""


def test_one_address_cannot_take_every_connection(table):
    with table.client_at("127.0.0.4") as greedy, contextlib.ExitStack() as held:
        opened = [greedy.stream("GET", "/v1/events", headers=table.headers("viewer")) for _ in range(6)]
        assert [held.enter_context(each).status_code for each in opened] == [200] * 5 + [429]
        assert table.view["id"] == "roulette-1"


def test_a_table_that_is_down_gives_503(table, request):
    table.kill()
    request.addfinalizer(lambda: (table.start(), fresh_round(table)))  # for the tests that share it
    wait_until(lambda: table.request("viewer", "GET", "/v1/me").status_code != 200, "the API to end")
    assert refusal(table.request("viewer", "GET", "/v1/table")) == (503, "no_answer")
