"""However many ask for a cached query, the table is asked once for each change."""

import asyncio
import json

import msgspec
import pytest

from controller.adapters.http.query_cache import QueryCache
from controller.core.commands.staff import Correct
from controller.core.refusal import Refusal
from controller.games.baccarat.queries import ReadRoads
from controller.journal import feed
from controller.runtime.inbox import stopping
from simulators.live import LiveTable


class Served:
    """The real cache in front of a virtual table, with a count of the questions that reach it."""

    def __init__(self, table):
        self.table, self.asked, self.refusing = table, 0, False
        records = feed.Feed(table.config.journal_path, table.engine.published_seq)
        table.engine.on_commit = records.publish
        self._cache = QueryCache(records)

    async def ask(self):
        self.asked += 1
        await asyncio.sleep(0)
        if self.refusing:
            raise stopping()
        return msgspec.json.encode(self.table.do(ReadRoads))

    def get(self, crowd=1):
        async def ask():
            return await asyncio.gather(*(self._cache.get(ReadRoads, self.ask) for _ in range(crowd)))

        (answer,) = set(asyncio.run(ask()))
        return json.loads(answer.plain)

    def winners(self, crowd=1):
        return [bead["winner"] for bead in self.get(crowd)["bead"]]


@pytest.fixture
def served(virtual):
    table = virtual("baccarat", baccarat={"shuffle": "every_hand", "burn": "none"})
    table.deal("2S", "4H", "3D", "5C")
    table.wait_for("betting")
    return Served(table)


def test_a_crowd_costs_the_table_one_question_for_each_change(served):
    assert (served.winners(crowd=30), served.asked) == (["banker"], 1)
    served.table.bet("a", "player", 500)
    served.table.deal("4H", "2S", "5C")
    assert (served.winners(crowd=30), served.asked) == (["banker"], 1)
    served.table.deal("3D")
    assert (served.winners(crowd=30), served.asked) == (["banker", "player"], 2)
    served.table.do(Correct, round=1, result=None, reason="video")
    assert (served.winners(), served.asked) == (["player"], 3)


def test_a_change_that_has_left_memory_is_not_missed(served, monkeypatch):
    served.get()
    monkeypatch.setattr(feed, "RECENT_BYTES", 0)
    served.table.deal("4H", "2S", "5C", "3D")
    served.table.wait_for("betting")
    assert served.winners() == ["banker", "player"]


def test_a_refusal_is_not_kept(served):
    served.refusing = True
    with pytest.raises(Refusal, match="stopping"):
        served.get(crowd=3)
    served.refusing = False
    assert served.winners() == ["banker"]


def test_it_is_compressed_for_those_who_can_read_that_and_another_game_has_no_roads(tmp_path):
    with LiveTable(tmp_path, "red_dog") as table:
        packed, plain = (
            table.http.get("/v1/wagers", headers=table.headers("viewer") | {"Accept-Encoding": encoding})
            for encoding in ("gzip", "identity")
        )
        roads = table.request("viewer", "GET", "/v1/roads")
    assert (packed.headers["Content-Encoding"], plain.headers.get("Content-Encoding")) == ("gzip", None)
    assert packed.json() == plain.json()
    assert (roads.status_code, roads.json()["error"]) == (404, "wrong_game")
