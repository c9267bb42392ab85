"""Four tables in play, and the floor page of them or of any number like them."""

import contextlib
import copy
import re
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from simulators.floor import floor_of, running
from simulators.live import new_id, wait_until
from tests.support.screens.browser import UNHURRIED, Screens, press

_QUICK = {**UNHURRIED, "result_seconds": 0}
# The last table's money must be added to no other's.
PLANS = [
    {"game": "roulette", "speed": 200, "table": {**_QUICK, "currency": "EUR"}},
    {"game": "roulette", "speed": 200, "table": {**_QUICK, "currency": "EUR"}},
    {"game": "baccarat", "table": {**_QUICK, "currency": "EUR"}, "baccarat": {"burn": "none"}},
    {
        "game": "red_dog",
        "table": {**_QUICK, "currency": "SEK"},
        "red_dog": {"decks": 8, "shuffle": "cut_card"},
    },
]
BETS = {"roulette": "red", "baccarat": "banker", "red_dog": "ante"}
HANDS = {"baccarat": ("9S 2H KD 3C", "2S 9H 3D KC", "8S 8H QD JC"), "red_dog": ("5S 6H", "9D 9C 2H", "QS KH")}
POCKETS = ("17", "32", "0", "5", "26", "14")


@contextlib.contextmanager
def open_floor():
    with tempfile.TemporaryDirectory() as folder, running(floor_of(Path(folder), PLANS)) as tables:
        for table in tables:
            table.post("croupier", "/v1/table/sign-in", id=new_id())
            for player in ("seat-1", "seat-2", "seat-3"):
                table.buy_in(player, 1_000_000)
            table.open()
            if table.view.get("shuffle_due"):
                table.post("croupier", "/v1/table/shuffle", id=new_id(), round=0)
        yield tables


def stake(table, players=2):
    """Returns the round's number."""
    number = table.wait_for("betting")["round"]
    for seat in range(1, players + 1):
        assert table.bet(f"seat-{seat}", BETS[table.config.game.name], 2550 * seat)["status"] == "accepted"
    return number


def play_round(table):
    number, game = stake(table), table.config.game.name
    if game == "roulette":
        table.spin(POCKETS[number % len(POCKETS)])
    else:
        for card in HANDS[game][number % 3].split():
            table.shoe.scan(card)
    table.wait_for_round(number)
    table.wait_for("betting", number + 1)


def dispute(table):
    """The croupier's dolly goes on another number than the ball."""
    number = table.wait_for("betting")["round"]
    table.wheel.wait_until_over(table.wheel.spin("17"))
    wait_until(lambda: table.view["awaits_dolly"], "the ball")
    table.post("croupier", "/v1/table/dolly", id=new_id(), round=number, pocket="18")


def watch(screens, tables, who="visitor"):
    """The floor page, once it has heard from every table."""
    page = screens.visit(f"/floor#token={screens.table.tokens[who]}")
    expect(page.locator(".tile .marks")).to_have_count(len(tables))
    return page


def show_figures(page):
    press(page, "Day's figures")
    expect(page.locator(".sheet header")).to_be_visible()
    expect(page.get_by_role("button", name="Print")).to_be_enabled()


def awkward_floor(screens, tables, count):
    """The page with `count` tables, which give real tables' answers with all that is hardest to fit."""
    paths = ("/v1/summary", "/v1/report?day=today")
    summaries, reports = ([table.get(path) for table in tables] for path in paths)
    setup = tables[0].get("/floor.json") | {"tables": [f"{tables[0].url}/tables/t{n}" for n in range(count)]}

    def answer(route):
        number, kind = re.search(r"/t(\d+)/v1/(\w+)", route.request.url).groups()
        place, name = int(number) % len(tables), f"grand-salon-upper-floor-high-limit-table-{number}"
        if int(number) % 9 == 8:
            route.abort()
        elif kind == "report":
            route.fulfill(json=reports[place] | {"table": name})
        else:
            route.fulfill(json=_awkward(copy.deepcopy(summaries[place]), name, int(number)))

    screens.context.route("**/floor.json", lambda route: route.fulfill(json=setup))
    screens.context.route("**/tables/*/v1/*", answer)
    screens.context.route("**/totals", lambda route: route.continue_(url=f"{tables[0].url}/v1/report/totals"))
    page = screens.visit(f"/floor#token={tables[0].tokens['visitor']}")
    expect(page.locator(".tile")).to_have_count(count)
    expect(page.get_by_text("Connecting…")).to_have_count(0)
    return page


def _awkward(summary, name, number):
    view = summary["table"]
    view |= {"id": name, "croupier": "croupier-1 of the evening shift in the upper high limit salon"}
    view |= {"recent": view["recent"] * 12, "video": {"live": True, "recording": number % 7 != 6}}
    summary["equipment"]["spare"] = ("ready", "behind", "none")[number % 3]
    if number % 2:
        view["currency"] = "IDR"
        summary["money"] = {"players": 12_345, "staked": 250_000_000_000, "hold": -1_250_000_000_050}
    if number % 10 == 1:
        message = (
            "The wheel has fallen silent in the middle of a spin, and the round is void: no byte for 5 s."
        )
        view |= {
            "phase": "fault",
            "fault": {"code": "silent", "message": message, "at": "2027-01-15T20:00:00Z"},
        }
    return summary


def moments(browser, for_the_manual):
    """Yields each picture's name, and its page."""
    with open_floor() as tables:
        for place, table in enumerate(tables):
            for _ in range(6 - place if for_the_manual else 1):
                play_round(table)
            stake(table, players=3 - place % 2)
        dispute(tables[1])
        for count in (None,) if for_the_manual else (2, 40):
            screens = Screens(browser, tables[0])
            if for_the_manual:
                page = watch(screens, tables)
                expect(page.locator(".tile dd", has_text="\N{EN DASH}")).to_have_count(0)
                yield "floor", page
            else:
                yield f"floor-{count}", (page := awkward_floor(screens, tables, count))
                show_figures(page)
                yield f"floor-{count}-figures", page
            screens.context.close()
            assert screens.mishaps == []
