"""A real table with a witness: what it is told, and what it is not."""

import itertools
import queue

import pytest

from simulators.live import LiveTable, new_id, wait_until
from simulators.witness import SimulatedWitness
from tests.support.network.api_clients import LONG_ROUNDS


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with LiveTable(
        tmp_path_factory.mktemp("witness"), table=LONG_ROUNDS, roulette={"dolly": "witness"}
    ) as live:
        live.open()
        yield live


def test_the_simulated_witness_confirms_a_spin(table):
    number, said = table.wait_for("betting")["round"], queue.Queue()
    SimulatedWitness(table.url, table.tokens["witness"], said.put).watch(table.wheel, table.wheel.spin("29"))
    assert said.get(timeout=60) == "the witness saw 29"
    assert table.wait_for_round(number)["result"] == {"pocket": "29"}


def test_no_route_or_event_tells_a_witness_the_sensors_number_before_the_result(table):
    number = table.wait_for("betting")["round"]
    with table.events("witness", detail=True, table=True) as events:
        table.spin("31")
        table.wait_for("confirming")
        assert table.get("/v1/table", "croupier")["reading"] is None
        table.post("witness", "/v1/table/witness", id=new_id(), round=number, pocket="2")
        wait_until(lambda: table.view["reading"] == "31", "the dispute")
        paths = table.http.get("/openapi.json").json()["paths"]
        readable = [path.replace("{n}", str(number)) for path in paths if "get" in paths[path]]
        told = [table.request("witness", "GET", path).text for path in readable if path != "/v1/events"]
        told += map(str, itertools.takewhile(lambda each: not each.get("disputed"), events))
        told.append(str(next(events)))
    assert [text for text in told if '"reading":"' in text or "'31'" in text or '"pocket":"31"' in text] == []
    table.post("supervisor", "/v1/table/dolly", id=new_id(), round=number, pocket="31", reason="on video")
    assert table.get("/v1/table", "witness")["recent"][0] == {"round": number, "pocket": "31"}
