"""A crowd's cost grows with players plus bets, and each player is sent their own part, once."""

import asyncio
import contextlib
import itertools
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from controller.adapters.http import limits
from controller.adapters.http.stream import frames, hub
from controller.adapters.http.stream.frames import Audience
from controller.adapters.http.stream.hub import EventHub, Subscriber
from controller.journal.feed import Feed
from simulators.live import LiveTable, new_id
from tests.support.network.api_clients import LONG_ROUNDS


class Listeners:
    """The API's hub, fed by a virtual table, with one subscriber for each name."""

    def __init__(self, table, names, stack):
        self._table = table
        feed = Feed(table.config.journal_path, table.engine.published_seq)
        self.port = SimpleNamespace(feed=feed, view=table.view, watchers=[], stopped=asyncio.Event())
        self._hub = EventHub(self.port)
        self._all = [Subscriber("player", name, Audience("player", False), feed.head, True) for name in names]
        for subscriber in self._all:
            stack.enter_context(self._hub.subscription(subscriber))

    async def sent(self):
        """Passes on the table's news, and returns what is written to each subscriber who is woken."""
        if records := list(self._table.engine.journal.records_after(self.port.feed.head)):
            self.port.feed.publish(records)
        self.port.watchers[0](records)
        for _ in range(len(self._all) // hub.WOKEN_A_TURN + 3):
            await asyncio.sleep(0.001)
        return {each.player: await self._hub.read(each) for each in self._all if each.woken}


@pytest.fixture
def stack(monkeypatch):
    monkeypatch.setattr(hub, "MOST_GATHER_SECONDS", 0)
    monkeypatch.setattr(hub, "VIEWS_A_SECOND", 100)
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.mark.parametrize("players", [20, 400])
def test_work_does_not_grow_with_other_players_bets(virtual, stack, monkeypatch, players):
    table, encoded, file = virtual(), Counter(), frames.Frames._file

    def count(self, lane, shown):
        encoded[shown["type"]] += 1
        file(self, lane, shown)

    async def play():
        listeners = Listeners(table, ["a", *map(str, range(players))], stack)
        for _ in range(50):
            table.bet("a", "17", 100)
        assert list(await listeners.sent()) == ["a"]
        table.spin("17")
        table.wait_for("result")
        return await listeners.sent()

    monkeypatch.setattr(frames.Frames, "_file", count)
    sent = asyncio.run(play())
    assert len(sent) == players + 1
    assert [name for name, text in sent.items() if b'"payouts"' in text] == ["a"]
    assert encoded == {
        "bets_accepted": 50,
        "bets_closed": 1,
        "ball_launched": 1,
        "result": 1,
        "round_settled": 2,  # the winner's, and everybody else's
    }


@pytest.mark.parametrize(("players", "seconds"), [(10, 1), (11, 2), (30, 3), (100, 4)])
def test_a_crowd_gets_fewer_pulses_and_every_change_at_once(virtual, stack, monkeypatch, players, seconds):
    monkeypatch.setattr(hub, "PULSES_A_SECOND", 10)
    table = virtual()

    async def play():
        listeners, pulses = Listeners(table, ["a", *map(str, range(players - 1))], stack), []
        for left in range(12):
            if left == 1:
                table.bet("a", "17", 100, id="bet-1")
            listeners.port.view = {**listeners.port.view, "seconds_left": left}
            pulses.append(await listeners.sent())
        listeners.port.view = {**listeners.port.view, "closing": True}
        await listeners.sent()
        listeners.port.view = {**listeners.port.view, "closing": False}
        return pulses, await listeners.sent()

    pulses, change = asyncio.run(play())
    assert [len(sent) for sent in pulses] == [players, *[0] * (seconds - 1)] * (12 // seconds)
    assert b"bet-1" in pulses[seconds]["a"]
    assert len(change) == players
    assert re.findall(rb"pulse: (\d)", change["a"]) == ([b"%d" % seconds] if seconds > 1 else [])


def until_settled(events, number):
    """That round's last event is read and left out."""
    return list(itertools.takewhile(lambda e: (e["type"], e["round"]) != ("round_settled", number), events))


def test_each_player_gets_the_same_live_and_after_a_restart_and_never_anothers_bet(tmp_path):
    names, rounds = [f"player-{number}" for number in range(12)], limits.ROUNDS_KEPT + 1
    with LiveTable(tmp_path, table=LONG_ROUNDS, speed=200) as table, ThreadPoolExecutor(len(names)) as pool:
        tokens = {name: table.post("platform", "/v1/player-tokens", player=name)["token"] for name in names}
        for name in names:
            table.buy_in(name, 10_000)

        def follow(name):
            with table.events(tokens[name], after=0) as events:
                return until_settled(events, rounds)

        live = pool.map(follow, names)
        table.open()
        for number in range(1, rounds + 1):
            table.wait_for("betting", number)
            for name in names:
                table.bet(name, "17", 100, id=f"{name}/{number}")
            table.spin("17")
        live = list(live)
        table.kill()
        table.start()
        assert list(pool.map(follow, names)) == live
    for name, events in zip(names, live, strict=True):
        bets = [bet["id"] for event in events for bet in event.get("bets", ())]
        assert bets == [f"{name}/{number}" for number in range(1, rounds + 1)]
        assert {player for event in events for player in event.get("payouts", ())} == {name}


def test_a_correction_is_worked_out_in_the_apis_process_and_checked_in_the_tables(tmp_path):
    with LiveTable(tmp_path, table=LONG_ROUNDS, speed=200) as table:
        table.open()
        table.wait_for("betting")
        table.buy_in("a", 1000)
        table.bet("a", "17", 100)
        table.spin("17")
        table.wait_for_round(1)

        def confirm(preview):
            body = {"id": new_id(), "result": {"pocket": "20"}, "reason": "Video", "preview": preview}
            return table.request("supervisor", "POST", "/v1/rounds/1/corrections", json=body).json()

        def preview():
            return table.post("supervisor", "/v1/rounds/1/corrections/preview", result={"pocket": "20"})

        before = preview()
        table.post("platform", "/v1/cash-outs", id=new_id(), player="a")
        assert confirm(before["preview"])["error"] == "stale_preview"
        assert confirm(preview()["preview"])["changes"][0]["balance"] == table.balance("a") == -3600
