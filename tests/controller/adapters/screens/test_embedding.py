"""An operator's page embeds the terminal, in a browser that gives a framed page no storage."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from pydantic import ValidationError

from controller.adapters.http.settings import ApiSection
from simulators.live import LiveTable, wait_until
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import Casino
from tests.support.screens.browser import UNHURRIED, Screens, control, press

HOST_PAGE = b"""<!doctype html>
<iframe width="1200" height="740" sandbox="allow-scripts allow-same-origin allow-forms"></iframe>
<script>window.told = []; onmessage = ({ origin, data }) => told.push({ origin, ...data })</script>"""
LOAD = "(frame, src) => new Promise((done) => Object.assign(frame, { onload: () => done(), src }))"
NO_STORAGE = """for (const name of ["sessionStorage", "localStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });"""


class HostPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(HOST_PAGE)


@pytest.fixture(scope="module")
def sites():
    """Two origins of one server: the casino's, and a stranger's."""
    with ThreadingHTTPServer(("127.0.0.1", 0), HostPage) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield [f"http://{host}:{server.server_port}" for host in ("localhost", "127.0.0.1")]
        server.shutdown()


@pytest.fixture(scope="module")
def table(tmp_path_factory, sites):
    api = {"frame_ancestors": ["https://casino.example", sites[0]]}
    with LiveTable(tmp_path_factory.mktemp("table"), table=UNHURRIED, api=api) as live:
        live.open()
        yield live


@contextlib.contextmanager
def embedded(browser, door, site, address, policy=True):
    screens = Screens(browser, door)
    screens.context.add_init_script(NO_STORAGE)
    if not policy:
        page_only = {"content_type": "text/html", "body": door.http.get("/terminal").text}
        screens.context.route("**/terminal", lambda route: route.fulfill(**page_only))
    page = screens.visit("/frame-ancestors.json")
    page.goto(site)
    page.locator("iframe").evaluate(LOAD, door.url + address)
    yield page, page.frames[1]
    screens.context.close()
    assert [mishap for mishap in screens.mishaps if "frame-ancestors" not in mishap] == []


def terminal_for(table, player):
    return "/terminal#token=" + table.post("platform", "/v1/player-tokens", player=player)["token"]


def ancestors(door, path):
    return door.http.get(path).headers["Content-Security-Policy"].split("frame-ancestors ")[1].split(";")[0]


def test_the_page_is_told_of_a_buy_in_request_and_of_leaving(browser, table, sites):
    with embedded(browser, table, sites[0], terminal_for(table, "ada")) as (page, terminal):
        press(terminal, "Sound is on")
        terminal.evaluate("document.querySelector('main').remove(), location.reload()")
        expect(control(terminal, "Sound is off")).to_be_visible()  # so the token has lasted too
        press(terminal, "Ask to buy in")
        expect(terminal.get_by_text("A buy-in has been asked for")).to_be_visible()
        press(terminal, "Leave")
        press(terminal.get_by_role("dialog"), "Leave")
        expect(terminal.get_by_text("You have left the table")).to_be_visible()
        about = {"origin": table.url, "source": "tableside", "table": table.view["id"], "player": "ada"}
        assert page.evaluate("told") == [
            about | {"type": "buy_in_requested"},
            about | {"type": "player_left"},
        ]


def test_no_staff_screen_and_no_other_site_gets_a_frame(browser, table, sites):
    for path in ("/", "/pit", "/croupier", "/display", "/floor", "/static/screen.html"):
        assert ancestors(table, path) == "'none'"
    for site, address in ((sites[0], "/pit"), (sites[1], "/terminal")):
        with embedded(browser, table, site, address) as (_, frame):
            assert frame.locator("#screen").count() == 0


def test_another_site_is_told_nothing_even_if_a_proxy_drops_the_policy(browser, table, sites):
    with embedded(browser, table, sites[1], terminal_for(table, "eve"), policy=False) as (page, terminal):
        press(terminal, "Ask to buy in")
        expect(terminal.get_by_text("A buy-in has been asked for")).to_be_visible()
        terminal.evaluate("parent.postMessage({ type: 'last' }, '*')")
        assert [told["type"] for told in wait_until(lambda: page.evaluate("told"), "a message")] == ["last"]


def test_a_bridge_has_its_own_list_or_else_its_tables(browser, tmp_path, sites):
    api = {"frame_ancestors": ["https://casino.example"]}
    with (
        LiveWallet(tmp_path) as wallet,
        LiveTable(tmp_path, table=UNHURRIED | {"wallet": "operator"}, api=api) as table,
    ):
        with LiveBridge(table, wallet) as bridge:
            assert ancestors(bridge, "/terminal") == "https://casino.example"
            assert bridge.http.get("/frame-ancestors.json").json() == ["https://casino.example"]
        with LiveBridge(table, wallet, api={"frame_ancestors": sites[:1]}) as bridge:
            assert (ancestors(bridge, "/terminal"), ancestors(bridge, "/pit")) == (sites[0], "'none'")
            ann = Casino(table, None, bridge, wallet).seat()
            wallet.change(ann.name, -wallet.balance(ann.name))
            with embedded(browser, bridge, sites[0], f"/terminal#token={ann.token}") as (page, terminal):
                press(terminal, "Ask to buy in")
                told = wait_until(lambda: page.evaluate("told"), "a message")
                assert [(each["type"], each["origin"]) for each in told] == [("buy_in_requested", bridge.url)]


@pytest.mark.parametrize(
    "origin",
    ["*", "https://*.example", "casino.example", "https://a.example/lobby", "https://a; x", "http://[::1]"],
)
def test_only_an_exact_origin_can_be_listed(origin):
    with pytest.raises(ValidationError, match="write a"):
        ApiSection(frame_ancestors=[origin])
