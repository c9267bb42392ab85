"""The floor page in Chromium, over 40 real tables on this one machine, and what it costs each of them.

A table's cost is its processor time while the page is open, less the same with no page. The floor of a
summary is `GET /v1/table`. Run this part alone: its tables take about 3 GB.
"""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from playwright.sync_api import expect

from simulators.floor import floor_of, running
from simulators.live import LiveTable, wait_until
from tests.benchmarks.rows import Folders, Row, against, timed
from tests.controller.adapters.screens.floor_scene import show_figures, watch
from tests.support.network.api_clients import processes_of
from tests.support.screens.browser import UNHURRIED, Screens, chromium

TABLES = 40
GAMES = ("roulette", "baccarat", "red_dog")
WATCH_SECONDS = 10
TARGET_SECONDS = 2
WALL = {"width": 1920, "height": 1080}


def rows(folder: Folders) -> Iterator[Row]:
    plans = [{"game": GAMES[place % len(GAMES)], "speed": 1, "table": UNHURRIED} for place in range(TABLES)]
    with running(floor_of(folder(), plans)) as tables, chromium() as browser:
        for table in tables:
            table.open()
            _wait_for_hold(table)
        summary, view = (_reply_seconds(tables[0], path) for path in ("/v1/summary", "/v1/table"))
        yield against("A table's summary", summary, view, "times `GET /v1/table`", 4)
        idle = _share_of_a_core(tables)

        started = time.perf_counter()
        page = watch(Screens(browser, tables[0], viewport=WALL), tables)
        yield timed(f"The floor page shows all {TABLES} tables", time.perf_counter() - started)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        before, watched, after = _metrics(devtools), _share_of_a_core(tables), _metrics(devtools)
        yield (
            "What the page costs each table",
            f"{watched - idle:.2%} of a core, on top of {idle:.2%}",
            "",
            "",
        )
        busy = (after["TaskDuration"] - before["TaskDuration"]) / (after["Timestamp"] - before["Timestamp"])
        heap = after["JSHeapUsedSize"] / 1e6
        yield "The page's own thread", f"{busy:.1%} of a core, {heap:.0f} MB of heap", "", ""

        started = time.perf_counter()
        show_figures(page)
        yield timed(f"The day's figures of {TABLES} tables", time.perf_counter() - started)
        page.get_by_role("button", name="Tables").click()
        for work, cause, tone, victims in (
            ("An unplugged device", LiveTable.unplug, "alarm", tables[1:6]),
            ("A killed table", LiveTable.kill, "unseen", tables[6:11]),
        ):
            delays = []
            for count, table in enumerate(victims, 1):
                started = time.perf_counter()
                cause(table)
                page.wait_for_function(
                    f"() => document.querySelectorAll('[data-tone={tone}]').length == {count}"
                )
                delays.append(time.perf_counter() - started)
            yield timed(f"{work} reaches the page, the worst of five", max(delays), TARGET_SECONDS)
        expect(page.locator(".tile .marks")).to_have_count(TABLES - 5)


def _wait_for_hold(table: LiveTable) -> None:
    wait_until(lambda: table.get("/v1/summary")["money"]["hold"] is not None, "the day's hold")


def _reply_seconds(table: LiveTable, path: str) -> float:
    return median(table.request("supervisor", "GET", path).elapsed.total_seconds() for _ in range(200))


def _metrics(devtools) -> dict[str, float]:
    return {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}


def _share_of_a_core(tables: Sequence[LiveTable]) -> float:
    """For one table, on average."""
    threads = [
        thread / "schedstat"
        for table in tables
        for pid in processes_of(table.process)
        for thread in Path(f"/proc/{pid}/task").iterdir()
    ]

    def seconds() -> float:
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    before = seconds()
    time.sleep(WATCH_SECONDS)
    return (seconds() - before) / WATCH_SECONDS / len(tables)
