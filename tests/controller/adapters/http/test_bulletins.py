"""However many ask for a bulletin, the table is asked once for each change."""

import asyncio
from types import SimpleNamespace

import httpx
import msgspec
import pytest
from fastapi import FastAPI

from controller.adapters.http.access import Tokens
from controller.adapters.http.api import Api
from controller.adapters.http.bulletins import add_bulletin
from controller.adapters.http.errors import handle_errors
from controller.adapters.http.settings import User
from controller.core.actors import token_digest
from controller.core.commands.staff import Correct
from controller.games.baccarat.queries import ReadRoads
from controller.journal import feed
from controller.runtime.inbox import stopping


class Served:
    """The real route in front of a virtual table, with a count of the questions that reach it."""

    def __init__(self, table):
        self.table, self.asked, self.refusing = table, 0, False
        records = feed.Feed(table.config.journal_path, table.engine.published_seq)
        table.engine.on_commit = records.publish
        viewer = User(name="v", role="viewer", token_sha256=token_digest("token"))
        api = Api(SimpleNamespace(feed=records, ask=self.ask, watchers=[]), Tokens([viewer], None), 10_000)
        add_bulletin(api, ReadRoads)
        self.app = FastAPI(routes=api.router.routes)
        handle_errors(self.app, api.router.routes)

    async def ask(self, asked):
        command, by = asked
        self.asked += 1
        await asyncio.sleep(0)
        if self.refusing:
            raise stopping()
        return msgspec.json.encode(self.table.do(type(command), by))

    def get(self, crowd=1, encoding="gzip"):
        async def ask():
            headers = {"Authorization": "Bearer token", "Accept-Encoding": encoding}
            async with httpx.AsyncClient(transport=httpx.ASGITransport(self.app), headers=headers) as client:
                return await asyncio.gather(*(client.get("http://table/v1/roads") for _ in range(crowd)))

        first, *others = asyncio.run(ask())
        assert all(other.content == first.content for other in others)
        return first

    def winners(self, crowd=1):
        return [bead["winner"] for bead in self.get(crowd).json()["bead"]]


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
    assert served.get(crowd=3).status_code == 503
    served.refusing = False
    assert served.winners() == ["banker"]


def test_it_is_compressed_for_those_who_can_read_that(served):
    packed, plain = served.get(), served.get(encoding="identity")
    assert (packed.headers["Content-Encoding"], plain.headers.get("Content-Encoding")) == ("gzip", None)
    assert packed.json() == plain.json()


def test_another_game_has_no_roads(virtual):
    answer = Served(virtual("red_dog")).get()
    assert (answer.status_code, answer.json()["error"]) == (404, "wrong_game")
