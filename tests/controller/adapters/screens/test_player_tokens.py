"""One player's token against another's money, on every route that the OpenAPI document lists."""

import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
import pytest

from simulators.live import LiveTable, new_id

UNHURRIED = {"betting_seconds": 300, "decision_seconds": 300, "result_seconds": 300}
OWNER, BET = "owner-of-the-money", "the-owners-bet"
BUY_IN, STAKE = 7_654_321, 135_790
AMOUNTS = (BUY_IN, STAKE, BUY_IN - STAKE, 2 * STAKE, BUY_IN - 2 * STAKE, BUY_IN + STAKE, BUY_IN + 2 * STAKE)
ANY_AMOUNT = re.compile(rf"\b({'|'.join(map(str, AMOUNTS))})\b")


class Prober:
    """Sends each route every mix of the owner's names and the asker's own."""

    def __init__(self, table: LiveTable, on: str) -> None:
        self.table = table
        self.issued = table.post("platform", "/v1/player-tokens", player="other")
        self.document = table.http.get("/openapi.json").json()
        self.on = on

    def candidates(self, name: str, schema: dict[str, Any], required: bool) -> list[Any]:
        if "$ref" in schema:
            schema = self.document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        if "properties" in schema:
            needed = schema.get("required", ())
            return self.mixes({key: (each, key in needed) for key, each in schema["properties"].items()})
        if schema.get("type") == "array":
            return [[item] for item in self.candidates(name, schema["items"], True)]
        aimed = {
            "player": [OWNER, "other"],
            "id": [BET, self.issued["id_prefix"] + new_id()],
            "bet": [BET],
            "withdraw": [BET],
            "n": [1],
            "round": [1],
            "on": [self.on],
            "stake": [1000],
        }
        values = schema.get("enum") or aimed.get(name, [])
        assert values or not required, f"teach this test what to send as {name!r}"
        return values if required else [*values, None]

    def mixes(self, fields: dict[str, tuple[dict[str, Any], bool]]) -> list[dict[str, Any]]:
        options = [self.candidates(name, *field) for name, field in fields.items()]
        return [
            {name: value for name, value in zip(fields, mix, strict=True) if value is not None}
            for mix in itertools.product(*options)
        ]

    def replies(self) -> Iterator[httpx.Response]:
        token = self.issued["token"]
        for path, operations in self.document["paths"].items():
            for method, operation in operations.items():
                if "player" not in operation["x-roles"]:
                    refused = self.table.request(token, method, re.sub(r"{\w+}", "1", path), json={})
                    assert refused.status_code == 403, f"{method} {path}"
                elif path != "/v1/events":
                    for address, query, body in self.requests(path, operation):
                        # Leaving would end the token under test, and touches only its own player.
                        if not (body and body.get("request") == "leave" and body["player"] == "other"):
                            yield self.table.request(token, method, address, params=query, json=body)

    def requests(self, path: str, operation: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any], Any]]:
        parameters = operation.get("parameters", [])
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        for given in self.mixes({each["name"]: (each["schema"], each["required"]) for each in parameters}):
            query = {name: value for name, value in given.items() if f"{{{name}}}" not in path}
            for content in self.candidates("body", body["schema"], True) if body else [None]:
                yield path.format(**given), query, content

    def finds_nothing(self) -> None:
        def holdings() -> list[Any]:
            return [self.table.get(f"/v1/players/{OWNER}"), self.table.get(f"/v1/bets/{BET}")]

        before = holdings()
        statuses = set()
        for reply in self.replies():
            asked = f"{reply.request.method} {reply.request.url} {reply.request.content.decode()}"
            statuses.add(reply.status_code)
            assert not ANY_AMOUNT.search(reply.text), asked
            assert not [name for name in (OWNER, BET) if name in reply.text and name not in asked], asked
            assert not (reply.is_success and OWNER in asked), asked
        assert holdings() == before
        # Some requests got through, and none was turned away for being malformed or for a dead token.
        assert {200, 403} <= statuses <= {200, 403, 404, 409}


def whole_stream(table: LiveTable, token: str) -> str:
    """From the first record, up to the correction that ends this test's story."""
    with table.events(token, after=0, detail=True, table=True) as events:
        seen = []
        for event in events:
            seen.append(event)
            if event.get("type") == "round_corrected":
                break
    return json.dumps(seen)


@pytest.mark.parametrize(
    ("game", "on", "choice"), [("roulette", "red", "prison"), ("red_dog", "ante", "raise")]
)
def test_a_token_cannot_read_or_spend_anothers_money(tmp_path: Path, game: str, on: str, choice: str) -> None:
    rules = {"roulette": {"zero_rule": "en_prison"}} if game == "roulette" else {}
    with LiveTable(tmp_path, game, table=UNHURRIED, **rules) as table:
        table.open()
        table.wait_for("betting")
        table.buy_in(OWNER, BUY_IN)
        table.buy_in("other", 50_000)
        owners_token = table.post("platform", "/v1/player-tokens", player=OWNER)["token"]
        assert table.bet(OWNER, on, STAKE, id=BET)["status"] == "accepted"
        assert table.bet("other", on, 1000, id="others-bet")["status"] == "accepted"
        prober = Prober(table, on)
        prober.finds_nothing()

        if game == "roulette":
            table.spin("0")
        else:
            table.shoe.scan("2S")
            table.shoe.scan("KH")
        table.wait_for("deciding")
        prober.finds_nothing()

        for bet in (BET, "others-bet"):
            table.post("platform", "/v1/decisions", id=new_id(), bet=bet, choice=choice)
        if game == "red_dog":
            table.shoe.scan("7D")
        table.wait_for_round(1)
        prober.finds_nothing()

        table.post("supervisor", "/v1/rounds/1/corrections", id=new_id(), result=None, reason="video")
        others, owners = (whole_stream(table, token) for token in (prober.issued["token"], owners_token))
        assert not (OWNER in others or BET in others or ANY_AMOUNT.search(others))
        assert "others-bet" in others
        assert OWNER in owners and BET in owners and ANY_AMOUNT.search(owners)
        # Its own bets were real ones, and the void gave them back: the token made no money either.
        assert table.balance("other") == 50_000
