"""The OpenAPI document says what real replies hold."""

import re

import jsonschema
import pytest

from controller.adapters.http.routes import TABLE_ROUTES
from controller.core.actors import token_digest
from controller.games import GAMES
from simulators.live import LiveTable, new_id, wait_until
from tests.support.network.api_clients import LONG_ROUNDS

TIMINGS = {**LONG_ROUNDS, "decision_seconds": 3600}
ROUTES = {route.name for route in TABLE_ROUTES}
RED_DOG_ONLY = {
    f"POST /v1/table/{call}"
    for call in (
        *("card", "repeat-or-twin", "exposed-card", "cut-card", "shuffle", "unread-card"),
        *("confirm", "cards-differ", "hand", "clear"),
    )
}


class Tour:
    """Calls routes by their documented names. A reply must have its documented fields and no others."""

    def __init__(self, table):
        self.table, self.visited = table, set()
        self.document = table.http.get("/openapi.json").json()
        for schema in self.document["components"]["schemas"].values():
            schema["additionalProperties"] = False

    def __call__(self, route, who="supervisor", at=None, query="", **body):
        method, path = route.split()
        path = re.sub(r"{\w+}", str(at), path)
        response = self.table.request(
            who, method, path, params=query, json=body if method == "POST" else None
        )
        assert response.status_code == 200, response.text
        documented = self.document["paths"][route.split()[1]][method.lower()]["responses"]["200"]
        schema = {**documented["content"]["application/json"]["schema"], **self.document}
        jsonschema.Draft202012Validator(schema).validate(response.json())
        self.visited.add(route)
        return response.json()

    def call(self, name, **fields):
        self(f"POST /v1/table/{name}", id=new_id(), round=self.table.view["round"], **fields)
        self("GET /v1/table")

    def wait_for(self, phase):
        self.table.wait_for(phase)
        self("GET /v1/table")

    def bet(self, *wagers):
        bets = [{"id": on, "player": "a", "on": on, "stake": 500} for on in wagers]
        self("POST /v1/buy-ins", "platform", id=new_id(), player="a", amount=9000)
        wait_until(
            lambda: self("POST /v1/bets", "platform", round=1, bets=bets)["results"][0]["reason"] is None,
            "the first bet to be taken",
        )

    def recall(self, bet):
        for route in ("GET /v1/rounds", "GET /v1/rounds/{n}", "GET /v1/rounds/{n}/bets"):
            self(route, at=1)
        self("GET /v1/bets/{id}", at=bet)
        if self.table.view["game"] == "roulette":  # each starts a process
            self("GET /v1/rounds/{n}/dispute", at=1)
            totals = self("POST /v1/report/totals", tables=[self("GET /v1/report")])
            assert totals["currencies"]["XXX"]["tables"] == ["roulette-1"]
        self("GET /v1/players/{player}", at="a")


@pytest.fixture(scope="module")
def roulette(tmp_path_factory):
    rules = {"zero_rule": "en_prison", "dolly": "croupier"}
    with LiveTable(tmp_path_factory.mktemp("openapi"), table=TIMINGS, roulette=rules) as live:
        live.wait_for_device()
        yield live


def test_every_route_is_documented_with_its_roles_and_replies(roulette):
    document = roulette.http.get("/openapi.json")
    routes = {
        f"{method.upper()} {path}": route
        for path, methods in document.json()["paths"].items()
        for method, route in methods.items()
    }
    assert routes.keys() == ROUTES
    for route in routes.values():
        assert route["x-roles"]
        assert route["security"] == [{"token": []}]
        assert set(route["responses"]) == {"200", "4XX", "503"}
        assert all(
            media["schema"] for each in route["responses"].values() for media in each["content"].values()
        )
    named = set(re.findall(r'"#/components/schemas/([^"]+)"', document.text))
    assert named <= document.json()["components"]["schemas"].keys()


def test_null_is_taken_for_no_body_and_the_document_says_so(roulette):
    route = roulette.http.get("/openapi.json").json()["paths"]["/v1/table/open"]["post"]
    assert {"type": "null"} in route["requestBody"]["content"]["application/json"]["schema"]["anyOf"]
    assert roulette.request("supervisor", "POST", "/v1/table/open", content=b"null").status_code == 200


def test_roulettes_replies_conform(roulette):
    tour = Tour(roulette)
    tour("POST /v1/table/open")
    tour("POST /v1/table/sign-in", id=new_id())
    tour.wait_for("betting")
    tour.bet("red", "17", "no such bet")
    for bet in ("17", "never placed"):
        tour("DELETE /v1/bets/{id}", "platform", at=bet)
        tour.recall(bet)
    slip = {"id": "moved", "on": "20", "stake": 500}
    tour("POST /v1/bet-changes", "platform", id=new_id(), round=1, player="a", bets=[slip])
    tour.call("no-more-bets")
    tour.call("no-spin")
    tour.call("no-spin-reason", spin=1, reason="a foreign object")
    roulette.spin("0")
    tour.wait_for("confirming")
    tour.call("dolly", pocket="0")
    tour.recall("red")
    tour("POST /v1/decisions", "platform", id=new_id(), bet="red", choice="prison")
    tour.wait_for("betting")
    tour.recall("red")
    token = tour("POST /v1/player-tokens", "platform", player="a")["token"]
    for route in ("GET /v1/me", "GET /v1/rounds/{n}", "GET /v1/wagers"):
        tour(route, token, at=1)
    assert tour("GET /v1/hot-and-cold", "witness")["spins"]
    tour("POST /v1/player-tokens/end", "platform", id=new_id(), player="b", reason="self-excluded")
    tour("POST /v1/player-requests", "platform", id=new_id(), player="a", request="buy_in")
    tour("POST /v1/rounds/{n}/corrections/preview", at=1, result=None)
    tour("POST /v1/rounds/{n}/corrections", at=1, id=new_id(), result={"pocket": "1"}, reason="misread")
    assert tour("GET /v1/rounds/{n}/money", at=1)["paid"]
    assert tour("GET /v1/names", query="like=A")["names"] == ["a"]
    assert tour("GET /v1/rounds/{n}/bets", at=1, query="times=true")["bets"][1]["withdrawn_at"]
    tour("GET /v1/players")
    tour("POST /v1/token-holders", "platform", token_sha256=[token_digest(token), "0" * 64])
    tour("POST /v1/batch", "platform", requests=[{"route": "players", "body": {"player": "a"}}])
    tour("GET /v1/stakes", "viewer")
    tour("POST /v1/table/sign-out", id=new_id())
    tour("GET /v1/log")
    assert tour("GET /v1/transfers")["transfers"]
    tour("GET /v1/summary")
    tour("GET /v1/wheel-health")
    tour("POST /v1/cash-outs", "platform", id=new_id(), player="a")
    tour.call("void", reason="a spilt drink")
    roulette.unplug()
    tour.wait_for("fault")
    roulette.plug()
    roulette.wait_for_device()
    tour("POST /v1/table/resume")
    tour("POST /v1/table/close")
    tour("POST /v1/stream-tickets")
    schemas = roulette.http.get("/openapi.json").json()["components"]["schemas"]
    with roulette.events(after=0, detail=True) as events:
        for event in events:
            documented = schemas[f"Event.{GAMES['roulette'].all_events[event['type']].__name__}"][
                "properties"
            ]
            assert event.keys() - documented.keys() <= {"hash", "journal_id"}
            assert not {"request", "salt", "token_sha256"} & {*documented, *event}
            if event["type"] == "resumed":
                break
    assert ROUTES - tour.visited == {
        *RED_DOG_ONLY,
        "GET /v1/roads",
        "GET /v1/events",
        "POST /v1/table/play-on",
        "POST /v1/table/witness",
        *("POST /v1/video-tickets", "GET /v1/rounds/{n}/video", "GET /v1/rounds/{n}/video/parts"),
    }


def test_red_dogs_replies_conform(tmp_path):
    with LiveTable(tmp_path, "red_dog", table=TIMINGS, red_dog={"decks": 2, "shuffle": "cut_card"}) as table:
        tour = Tour(table)
        table.open()
        tour.call("shuffle")
        tour.wait_for("betting")
        tour.bet("ante")
        tour.call("no-more-bets")
        tour.call("unread-card")
        tour.call("card", card="2S", reason="torn")
        table.shoe.scan("2S")
        wait_until(lambda: tour("GET /v1/table")["hold"], "the question")
        tour.call("repeat-or-twin", answer="repeat")
        table.shoe.scan("TH")
        tour.wait_for("deciding")
        tour("POST /v1/decisions", "platform", id=new_id(), bet="ante", choice="raise")
        tour.call("cut-card")
        tour.call("exposed-card")
        table.shoe.scan("9C")
        table.shoe.scan("5D")
        tour.wait_for("confirming")
        tour.call("confirm", cards=["2S", "TH", "5D"])
        table.wait_for_round(1)
        tour.recall("ante")
        assert tour("GET /v1/table")["recent"] == [{"round": 1, "cards": ["2S", "TH", "5D"]}]
        tour.call("shuffle")
        tour.wait_for("betting")
        tour.call("cards-differ")
        tour.call("hand", cards=["5S", "6H"], reason="read from the table")
        tour.wait_for("betting")
        tour.call("cards-differ")
        tour.call("void", reason="a torn card")
        tour.call("clear")
        assert tour.visited >= RED_DOG_ONLY


def test_baccarats_replies_conform(tmp_path):
    with LiveTable(tmp_path, "baccarat", table=TIMINGS, baccarat={"burn": "none"}) as table:
        tour = Tour(table)
        table.open()
        tour.call("shuffle")
        tour.wait_for("betting")
        tour.bet("banker")
        assert tour("GET /v1/roads", "witness")["bead"] == []
        for card in ("2S", "4H", "3D", "5C"):
            table.shoe.scan(card)
        table.wait_for_round(1)
        tour.recall("banker")
        assert tour("GET /v1/table")["recent"][0]["winner"] == "banker"
        assert tour("GET /v1/roads")["big"][0]["winner"] == "banker"
        cards = ["4H", "2S", "5C", "3D"]
        tour("POST /v1/rounds/{n}/corrections", at=1, id=new_id(), result={"cards": cards}, reason="video")
        assert tour("GET /v1/roads")["big"][0]["winner"] == "player"
