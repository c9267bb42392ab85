"""The commands and the script of "Connect a platform", run as they are printed."""

import json
import os
import subprocess
import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from simulators.testing import SimulatedTable
from tests.support.printed_code import code_blocks
from tests.support.screens.browser import chromium

PAGE = "integrate/platform.md"


def replies(printed):
    while printed := printed.lstrip():
        reply, end = json.JSONDecoder().raw_decode(printed)
        yield reply
        printed = printed[end:]


def without_ids_and_times(feed):
    return {**feed, "next": "", "transfers": [{**each, "id": "", "at": ""} for each in feed["transfers"]]}


@pytest.mark.integration("curl")
def test_the_requests_place_a_bet_that_is_paid(tmp_path):
    script = "".join(code_blocks(PAGE, "sh"))
    with SimulatedTable(tmp_path) as table:
        settings = {"TABLE": table.url, "TOKEN": table.tokens["platform"], "no_proxy": "*"}
        printed = subprocess.check_output(["bash", "-ec", script], env=os.environ | settings, text=True)
        table.spin("20")
        assert table.client("platform").get("/v1/players/p-17").json()["balance"] == 1800
    buy_in, placed, bet, cash_out, feed, token = replies(printed)
    assert "error" not in buy_in
    assert placed["results"][0]["status"] == bet["status"] == "accepted"
    assert (cash_out["amount"], cash_out["at_stake"]) == (9900, 100)
    assert without_ids_and_times(feed) == without_ids_and_times(json.loads(code_blocks(PAGE, "json")[0]))
    assert token["token"]


@pytest.fixture
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def origin(tmp_path):
    """The address of an operator's web site."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_the_page_embeds_the_terminal_and_hears_from_it(tmp_path, browser, origin):
    sections = tomllib.loads(code_blocks(PAGE, "toml")[0].replace("https://casino.example", origin))
    with SimulatedTable(tmp_path / "table", **sections) as table:
        token = table.client("platform").post("/v1/player-tokens", json={"player": "p-17"}).json()["token"]
        html = code_blocks(PAGE, "html")[0].replace("/tables/roulette-1", "").replace("TOKEN", token)
        given = "<style>iframe { width: 390px; height: 700px }</style>"
        (tmp_path / "index.html").write_text(given + html.replace("https://tables.example", table.url))
        page = browser.new_page()
        page.goto(origin)
        page.evaluate("openCashier = (player) => (window.asked = player); null")
        page.frame_locator("iframe").get_by_role("button", name="Ask to buy in").click()
        assert page.wait_for_function("window.asked").json_value() == "p-17"


def test_the_script_follows_the_stream_from_another_origin(tmp_path, browser, origin):
    sections = tomllib.loads(code_blocks(PAGE, "toml")[1].replace("https://casino.example", origin))
    with SimulatedTable(tmp_path / "table", **sections) as table:
        token = table.client("platform").post("/v1/player-tokens", json={"player": "p-17"}).json()["token"]
        page = browser.new_page()
        page.goto(origin)
        given = f"const table = '{table.url}', token = '{token}', seen = [], show = (e) => seen.push(e);"
        page.add_script_tag(content=given + code_blocks(PAGE, "js")[0] + "follow('1');")
        table.spin("17")
        page.wait_for_function("seen.some((event) => event.type == 'round_settled')")
        page.route("**/stream-tickets", lambda route: route.abort(), times=1)  # as while the table is down
        table.crash()
        table.spin("20")
        page.wait_for_function("seen.filter((event) => event.type == 'round_settled').length == 2")
        numbers = page.evaluate("seen.map((event) => event.seq)")
    assert numbers == sorted(set(numbers))
