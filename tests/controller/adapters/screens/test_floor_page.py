"""The floor page, over four real tables. The tests run in order, and the last ones take the floor apart."""

import json
import re
import socket

import pytest
from playwright.sync_api import expect

from simulators.floor import VISITOR
from simulators.live import new_id
from tests.controller.adapters.screens.floor_scene import (
    dispute,
    open_floor,
    play_round,
    show_figures,
    stake,
    watch,
)
from tests.support.network.nginx import ProxiedTable
from tests.support.screens.browser import HEAR_TONES, Screens, control, figure, hold, press
from tests.support.system.commands import tableside
from tests.support.system.hanging import stopped

IN_TIME = {"timeout": 2000}  # the page's promise


@pytest.fixture(scope="module")
def tables():
    with open_floor() as floor:
        for table in floor:
            play_round(table)
        yield floor


@pytest.fixture
def screens(browser, tables):
    window = Screens(browser, tables[0])
    yield window
    window.context.close()
    assert window.mishaps == []


def tile(page, name):
    return page.locator(".tile", has=page.get_by_role("heading", name=name))


def open_pit(page, name):
    """Presses the tile's corner, and not its name."""
    box = tile(page, name).bounding_box()
    with page.expect_popup() as opened:
        page.mouse.click(box["x"] + box["width"] - 20, box["y"] + box["height"] - 20)
    expect(opened.value.locator("main.pit")).to_be_visible()
    return opened.value


def test_a_tile_shows_its_table_and_an_auditor_can_only_look(screens, tables):
    stake(tables[2])
    page = watch(screens, tables, "auditor")
    baccarat = tile(page, "baccarat-1")
    expect(baccarat).to_contain_text("Baccarat · croupier-3Betting")
    expect(baccarat.get_by_role("img", name="Banker")).to_be_visible()
    expect(tile(page, "roulette-2").get_by_role("img", name="32 red")).to_be_visible()
    expect(baccarat.locator("dd")).to_have_text(["2", "€76.50", "-€72.67"])
    expect(baccarat.locator(".marks")).to_have_text("✓ Shoe")
    expect(page.get_by_role("button")).to_have_text([re.compile("[Ss]ound"), "Sign out"])

    page = screens.visit(f"/floor#token={tables[0].tokens['viewer']}")
    expect(page.get_by_role("alert").first).to_contain_text("This screen is for a supervisor or auditor")


def test_one_press_opens_a_pit_and_the_token_is_in_no_address(screens, tables):
    page, token, addresses = watch(screens, tables), tables[0].tokens["visitor"], []
    screens.context.on("request", lambda request: addresses.append(request.url))
    screens.context.add_init_script("window.firstAddress = location.href")
    for name in ("red-dog-1", "roulette-1"):  # at another origin, and at the page's own
        pit = open_pit(page, name)
        expect(pit.locator(".masthead")).to_contain_text(name)
        expect(pit.locator(".masthead .who")).to_have_text(VISITOR)
        assert token not in pit.evaluate("firstAddress") + "".join(addresses)
    with pit.expect_event("load"):
        press(page, "roulette-1")
    expect(pit.locator("main.pit")).to_be_visible()
    assert len(screens.context.pages) == 3
    hold(pit, "Sign out")
    expect(pit.get_by_label("Token")).to_be_visible()
    assert token not in pit.evaluate("JSON.stringify(sessionStorage)")


def test_the_token_is_not_handed_to_a_tab_that_has_gone_to_another_origin(screens, tables):
    page = watch(screens, tables)
    screens.context.route(f"{tables[1].url}/pit", lambda route: route.fulfill(content_type="text/html"))
    with page.expect_popup() as opened:
        press(page, "roulette-2")
    tab, ask = opened.value, "window.told = []; onmessage = (each) => told.push(each.data); "
    ask += "opener.postMessage('token, please', '*')"
    tab.wait_for_load_state()
    with tab.expect_event("load"):
        tab.evaluate("(address) => void location.assign(address)", tables[2].url)
    tab.evaluate(ask)
    tab.wait_for_timeout(300)
    assert tab.evaluate("told") == []
    tab.go_back()
    tab.evaluate(ask)
    tab.wait_for_function("() => told.length")


def rows(page, heading):
    section = page.locator(".sheet section", has=page.get_by_role("heading", name=heading))
    cells = (row.locator("td").all_inner_texts() for row in section.locator("tbody tr").all())
    return {
        name.splitlines()[0]: [int(re.sub(r"[^\d-]", "", cell)) for cell in figures if cell]
        for name, *figures in cells
    }


def test_the_days_figures_are_the_commands_and_keep_currencies_apart(screens, tables):
    tables[1].post(
        "supervisor", "/v1/rounds/1/corrections", id=new_id(), result={"pocket": "17"}, reason="video"
    )
    configs = [word for table in tables for word in ("--config", table.config_path)]
    said = json.loads(tableside("report", *configs, "--day", "today", "--json").stdout)
    page = watch(screens, tables)
    expect(figure(tile(page, "roulette-2"), "Day\\'s hold")).to_have_text("€76.50")
    show_figures(page)
    expect(page.locator(".sheet header")).to_contain_text(
        re.compile(r"4 of 4 tables.*as of .*\d\d:\d\d:\d\d")
    )
    assert list(said["totals"]) == ["EUR", "SEK"] and said["totals"]["EUR"]["corrections"] == -15_300

    def play(part):
        names = ("rounds", "handle", "paid", "corrections", "hold", "theoretical_hold", "void_rounds")
        return [part[name] for name in names]

    for currency, total in said["currencies"].items():
        reports, croupiers = (
            [part for part in said[kind] if part["currency"] == currency] for kind in ("tables", "croupiers")
        )
        assert rows(page, f"By table, in {currency}") == {
            **{each["table"]: [*play(each), len(each["exceptions"])] for each in reports},
            "Total": play(total),
        }
        assert rows(page, f"By croupier, in {currency}") == {
            each["croupier"] or "Nobody signed in": [*play(each), each["no_spins"], each["misreads"]]
            for each in croupiers
        }

    page.evaluate("window.print = () => document.body.classList.add('printed')")
    press(page, "Print")
    expect(page.locator("body.printed")).to_have_count(1)
    page.emulate_media(media="print")
    expect(page.locator(".as-of")).to_be_visible()
    expect(control(page, "Today")).to_be_hidden()


def test_the_figures_count_a_table_once_and_are_all_of_one_date(screens, tables):
    """The second table answers as if it were past its midnight, and the rest as if they were the first."""
    page, today = watch(screens, tables), tables[0].get("/v1/report?day=today")
    ahead = today | {"table": "roulette-2", "first_day": "2999-01-01", "last_day": "2999-01-01"}
    page.route("**/v1/report?day=today", lambda route: route.fulfill(json=today))
    page.route(f"{tables[1].url}/v1/report?day=today", lambda route: route.fulfill(json=ahead))
    show_figures(page)
    assert list(rows(page, "By table, in EUR")) == ["roulette-1", "roulette-2", "Total, incomplete"]
    expect(page.locator(".missing p")).to_have_text([re.compile("counted already")] * 2)


def test_failing_equipment_and_a_long_wait_need_a_supervisor(screens, tables):
    summary = tables[1].get("/v1/summary")
    screens.context.route(f"{tables[1].url}/v1/summary", lambda route: route.fulfill(json=summary))
    screens.context.clock.install()
    page = watch(screens, tables)
    summary["table"]["video"] = {"recording": False}
    summary["equipment"]["spare"] = "none"
    expect(page).to_have_title("⚠ roulette-2: The camera is not being recorded · Floor")
    expect(page.locator(".tile .marks").first).to_have_text("✓ Wheel✕ Camera✕ No spare")
    summary["table"] |= {"phase": "waiting", "waiting_for": {"code": "no_video", "message": "No video."}}
    expect(tile(page, "roulette-2")).to_contain_text("WaitingNo video.")
    page.clock.fast_forward(61_000)
    expect(page).to_have_title("⚠ roulette-2: Standing still and 1 more · Floor")
    summary["table"]["recent"] = "as a later release might give it"
    expect(page).to_have_title("⚠ roulette-2: Cannot be watched · Floor")


def test_a_misread_moves_no_tile_until_it_has_stood_for_a_minute(screens, tables):
    summary = tables[2].get("/v1/summary")
    summary["table"]["hold"] = "misread"
    screens.context.route(f"{tables[2].url}/v1/summary", lambda route: route.fulfill(json=summary))
    screens.context.clock.install()
    page = watch(screens, tables)
    expect(page.locator(".tile").nth(2)).to_contain_text("Card misread")
    page.clock.fast_forward(61_000)
    expect(page.locator(".tile").first).to_contain_text(re.compile("baccarat-1.*Standing still"))


def test_a_hung_table_says_so_and_delays_no_other(screens, tables):
    page = watch(screens, tables)
    with stopped(tables[1]):
        stake(tables[3], players=1)
        expect(figure(tile(page, "red-dog-1"), "Players")).to_have_text("1", **IN_TIME)
        expect(tile(page, "roulette-2")).to_contain_text("No answerLast heard")
        expect(page.locator(".tile[data-tone=go]")).to_have_count(3)
    expect(page).to_have_title("Floor")


def test_a_table_that_does_not_list_the_page_or_has_no_summary_is_named(screens, tables):
    old = {"status": 404, "json": {"error": "not_found", "message": "Not Found"}}
    screens.context.route("http://localhost:*/v1/summary", lambda route: route.fulfill(**old))
    setup = tables[0].get("/floor.json")
    unlisted = tables[0].url.replace("127.0.0.1", "localhost")
    setup["tables"][0] = unlisted
    screens.context.route("**/floor.json", lambda route: route.fulfill(json=setup))
    page = screens.context.new_page()
    page.goto(f"{unlisted}/floor#token={tables[0].tokens['visitor']}")
    expect(page.locator(".tile", has_text="It runs an older release")).to_have_count(1)
    expect(page.locator(".tile", has_text="does not list localhost")).to_have_count(3)


@pytest.mark.integration("nginx")
def test_forty_tables_behind_one_nginx_do_not_wait_for_ten_that_hang(browser, tmp_path):
    """Thirty of the addresses lead to one real table, and ten to a port that never answers."""
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        places = f"""location /tables/hung- {{ proxy_pass http://127.0.0.1:{deaf.getsockname()[1]}; }}
            location /tables/ {{"""
        with ProxiedTable(tmp_path, changes={"location /tables/roulette-1/ {": places}) as table:
            screens = Screens(browser, table, ignore_https_errors=True)
            names = [f"{'hung' if number < 10 else 'live'}-{number}" for number in range(40)]
            setup = table.get("/floor.json") | {"tables": [table.url.replace("roulette-1", n) for n in names]}
            screens.context.route("**/floor.json", lambda route: route.fulfill(json=setup))
            page = watch(screens, names[10:], "supervisor")
            expect(page.locator("[data-tone=unseen] h2")).to_have_text(names[:10])
            table.open()
            expect(page.locator(".phase", has_text="Betting")).to_have_count(30, **IN_TIME)
            screens.context.close()


def test_trouble_comes_first_within_two_seconds_even_after_the_serving_table_has_died(screens, tables):
    screens.context.add_init_script(HEAR_TONES)
    page = watch(screens, tables)
    press(page, "Tables")  # a browser keeps a page silent until it is touched
    expect(control(page, "Sound is on")).to_be_visible()
    expect(page).to_have_title("Floor")

    tables[3].unplug()
    expect(page).to_have_title("⚠ red-dog-1: Fault · Floor", **IN_TIME)
    expect(page.locator(".tile").first).to_contain_text(re.compile("red-dog-1.*Fault.*✕ Shoe"))
    assert "sawtooth" in page.evaluate("tones")

    tables[0].kill()
    expect(tile(page, "roulette-1")).to_contain_text("No answer", **IN_TIME)
    expect(page).to_have_title("⚠ red-dog-1: Fault and 1 more · Floor")
    expect(tile(page, "roulette-1").locator("dd")).to_have_count(0)

    dispute(tables[1])
    expect(tile(page, "roulette-2")).to_contain_text("Number disputed", **IN_TIME)
    expect(page.locator(".tile h2")).to_have_text(["roulette-2", "red-dog-1", "roulette-1", "baccarat-1"])
    expect(control(open_pit(page, "roulette-2"), "Enter the number")).to_be_visible()

    show_figures(page)
    expect(page.locator(".missing p")).to_have_text("roulette-1: No answer.")
    assert list(rows(page, "By table, in EUR")) == ["roulette-2", "baccarat-1", "Total, incomplete"]

    tables[0].start()
    expect(page).to_have_title("⚠ roulette-2: Number disputed and 1 more · Floor")


def test_a_removed_supervisor_is_shut_out_of_all_four(screens, tables):
    page = watch(screens, tables)
    pit = open_pit(page, "baccarat-1")
    tableside("remove-user", VISITOR, "--config", tables[3].config_path)
    assert [table.request("visitor", "GET", "/v1/summary").status_code for table in tables] == [401] * 4
    for each in (page, pit):
        expect(each.get_by_text("This token has ended")).to_be_visible()
    watch(screens, tables, "supervisor")
