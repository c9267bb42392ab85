"""Real services on real brokers."""

import contextlib
import io
import json
import os
import pty
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from rich.console import Console

from controller.adapters.nats.messages import Subjects
from controller.adapters.nats.settings import NatsSection
from controller.adapters.nats.status import Floor
from controller.cli.data.verify import verify
from controller.cli.operate.floor import floor
from controller.tools.floor.board import board
from drivers.errors import ConfigError
from simulators.live import LiveTable, wait_until
from tests.support.network.monitoring import scrape, wait_for_metric
from tests.support.network.nats import Server, ask, cluster, journalled, needs_nats, stored

TABLESIDE = [sys.executable, "-m", "controller.cli.main"]
QUICK = {"betting_seconds": 600, "result_seconds": 0}


# What the manual says that a table needs, and no more.
ACCESS = """
no_auth_user: desk
authorization { users: [
  { user: desk }
  { user: pit, password: sesame, permissions: {
      subscribe: "_INBOX.>"
      publish: ["tableside.roulette-1.>", "tableside_status.roulette-1", "$JS.API.STREAM.INFO.*",
                "$JS.API.STREAM.MSG.GET.*", "$JS.API.STREAM.CREATE.*",
                "$JS.API.CONSUMER.CREATE.>", "$JS.FC.>"]
  } }
] }
"""


def bet_and_play(table, pocket=None):
    table.buy_in("a", 1000)
    table.bet("a", "red" if table.config.wheel else "ante", 1000)
    if table.config.wheel:
        table.spin(pocket)
    else:
        for card in ("2S", "3H"):
            table.shoe.scan(card)


def play_a_round(table, pocket):
    number = table.wait_for("betting")["round"]
    bet_and_play(table, pocket)
    table.wait_for_round(number)


@pytest.fixture
def guarded(tmp_path):
    with Server(tmp_path / "nats", ACCESS) as running:
        yield running


@needs_nats
def test_a_table_plays_through_an_outage_and_the_floor_shows_it(tmp_path, guarded, capsys):
    def shown():
        floor(desk, as_json=True)
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    server, desk = guarded, tmp_path / "desk.toml"
    (tmp_path / "password").write_text("sesame\n")
    nats = {"servers": [server.url], "user": "pit", "password_file": "../password"}
    desk.write_text(f'[nats]\nservers = ["{server.url}"]\n')
    server.kill()
    with LiveTable(tmp_path / "table", table=QUICK, nats=nats) as table:
        table.open()
        play_a_round(table, "17")
        wait_until(lambda: scrape(table)["floor_lag_seconds"] >= 1, "the lag to show")
        server.start()
        assert wait_for_metric(table, "floor_lag_records", 0)["floor_connected"] == 1

        server.process.send_signal(signal.SIGSTOP)
        play_a_round(table, "0")
        table.unplug()
        table.wait_for("fault")
        assert scrape(table)["floor_lag_records"] > 0
        server.process.send_signal(signal.SIGCONT)
        wait_for_metric(table, "floor_lag_records", 0)

        (row,) = wait_until(lambda: (rows := shown())[0]["fault"] and rows, "the fault to be shown")
        assert (row["id"], row["service"], row["phase"]) == ("roulette-1", "running", "fault")
        assert row["recent"] == [{"round": 2, "pocket": "0"}, {"round": 1, "pocket": "17"}]
        floor(table.config_path)
        assert "0 17" in (said := capsys.readouterr().out) and "device_lost" in said

        with on_a_terminal([*TABLESIDE, "floor", "--config", desk]) as wait_for_words:
            wait_for_words("device_lost")
            table.buy_in("last", 1)
            assert table.terminate() == 0
            wait_for_words("stopped")
            assert stored([server.url]) == journalled(table.config)
            verify(table.config_path, floor=True)
            assert f"confirms {len(journalled(table.config))} records" in capsys.readouterr().out
            server.kill()
            wait_for_words("OUT OF DATE")
    assert "Traceback" not in table.log_path.read_text()


@contextlib.contextmanager
def on_a_terminal(command):
    ours, theirs = pty.openpty()
    seen = bytearray()

    def wait_for_words(words):
        wait_until(lambda: seen.extend(os.read(ours, 65536)) or words.encode() in seen, words)

    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        try:
            yield wait_for_words
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(ours)


def test_a_table_that_died_is_shown_first_and_its_words_stay_words():
    known = Floor(Subjects(NatsSection(servers=["nats://broker"])))
    status = {"game": "red_dog", "journal_id": "j", "service": "running", "phase": "betting", "round": 2}
    status |= {"fault": None, "waiting_for": None, "lag_records": 0}
    status |= {"recent": [{"round": 1, "cards": ["2S", "3H"]}]}
    known.hear(json.dumps(status | {"id": "a[/red]\x1b[2J"}).encode(), at=100)
    known.hear(json.dumps(status | {"id": "z"}).encode(), at=60)
    known.hear(b"no status", at=100)
    screen = io.StringIO()
    Console(file=screen, width=120).print(board(known.tables(now=100)))
    assert [" ".join(line.split()) for line in screen.getvalue().splitlines()] == [
        "Tables: 2, in trouble: 1",
        "table phase round last results trouble",
        "z silent 2 2S 3H last heard 40 s ago",
        "a[/red]\\x1b[2J betting 2 2S 3H",
    ]


def test_a_bad_file_is_explained(tmp_path):
    (tmp_path / "desk.toml").write_text('[nats]\nserver = "nats://broker"\n')
    with pytest.raises(ConfigError, match=r"nats\.servers: is missing"):
        floor(tmp_path / "desk.toml")


def test_without_the_section_nats_is_not_even_imported(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules.update(nats=None, nkeys=None)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with LiveTable(tmp_path, "red_dog") as table:
        assert not [name for name in scrape(table) if name.startswith("floor")]
        assert table.terminate() == 0
    with pytest.raises(ConfigError, match=r"add a \[nats\] section"):
        floor(table.config_path)
    with table.config_path.open("a") as file:
        file.write('\n[nats]\nservers = ["nats://127.0.0.1:1"]\n')
    done = subprocess.run([*TABLESIDE, "run", "-c", table.config_path], capture_output=True, text=True)
    assert done.returncode == 78 and "needs the nats extra" in done.stderr


class Croupier:
    """Keeps one table playing, through its death and return."""

    def __init__(self, table):
        self.table, self.rounds, self.at_work = table, 0, threading.Lock()

    def work(self, over, pause):
        self.table.open()
        while not over.wait(pause):
            with self.at_work:
                view = self.table.play_croupier()
                self.rounds = view["recent"][0]["round"] if view["recent"] else 0
                if view["phase"] == "fault":
                    self.table.resume()
                elif view["phase"] in ("betting", "no_more_bets"):
                    bet_and_play(self.table)


@needs_nats
@pytest.mark.parametrize(("count", "rounds"), [(2, 1), pytest.param(20, 3, marks=pytest.mark.slow)])
def test_a_floor_loses_nothing_when_a_node_and_then_a_table_are_killed(tmp_path, monkeypatch, count, rounds):
    monkeypatch.setattr("simulators.live.wait_until", partial(wait_until, seconds=300))
    monkeypatch.setattr("simulators.live.POLL_SECONDS", 0.2)
    with contextlib.ExitStack() as stack:
        nodes = stack.enter_context(cluster(tmp_path))
        servers = [node.url for node in nodes.values()]
        tables = [
            LiveTable(
                tmp_path / f"table-{number}",
                ("roulette", "red_dog")[number % 2],
                seed=number,
                speed=20 if count < 10 else 8,
                table={"id": f"table-{number}", **QUICK},
                nats={"servers": servers, "replicas": 3},
            )
            for number in range(count)
        ]
        with ThreadPoolExecutor(5) as starters:
            list(starters.map(stack.enter_context, tables))
        croupiers, over = [Croupier(table) for table in tables], threading.Event()
        pool = stack.enter_context(ThreadPoolExecutor(count))
        stack.callback(over.set)
        shifts = [pool.submit(croupier.work, over, max(1, count / 10)) for croupier in croupiers]

        def play_on():
            """Until every table has played some more rounds, and the stream has them."""
            goals = [croupier.rounds + rounds for croupier in croupiers]
            for croupier, goal, shift in zip(croupiers, goals, shifts, strict=True):
                while croupier.rounds < goal or scrape(croupier.table)["floor_lag_records"]:
                    assert not shift.done(), shift.result()
                    time.sleep(0.5)

        play_on()
        leader = nodes[ask(servers, lambda jetstream: jetstream.stream_info("TABLESIDE")).cluster.leader]
        leader.kill()
        play_on()
        leader.start()
        play_on()
        with croupiers[0].at_work:
            victim = tables[0]
            victim.wait_for("betting")
            victim.buy_in("a", 1000)
            victim.bet("a", "red", 1000)
            victim.kill()
            victim.start()
        play_on()
        over.set()
        for shift in shifts:
            shift.result()
        for table in tables:
            table.post("supervisor", "/v1/table/close")
            bet_and_play(table)
        for table in tables:
            table.wait_for("closed")
            wait_for_metric(table, "floor_lag_records", 0)

        consumed = stored(servers)
        for table in tables:
            assert [each for each in consumed if each["table"] == table.config.table.id] == journalled(
                table.config
            )
        assert "restart" in [each.get("code") for each in consumed]
        print(f"{count} tables, {sum(each.rounds for each in croupiers)} rounds, {len(consumed)} events")
