"""The routes that serve many players in one request."""

import pytest

from controller.core.actors import token_digest
from simulators.live import LiveTable, new_id

UNKNOWN = token_digest("nobody's")


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with LiveTable(tmp_path_factory.mktemp("batch"), "red_dog", table={"betting_seconds": 3600}) as live:
        live.open()
        live.wait_for("betting")
        yield live


def seat(table):
    """Returns a new player's name, the digest of their token, and the start of their ids."""
    name = new_id()
    table.buy_in(name, 10_000)
    issued = table.post("platform", "/v1/player-tokens", player=name)
    return name, token_digest(issued["token"]), issued["id_prefix"]


def change(player, id, stake=500, **fields):
    body = {"id": id, "round": 1, "player": player, "bets": [{"id": id, "on": "ante", "stake": stake}]}
    return {"route": "bet-changes", "body": body, **fields}


def outcomes(table, *requests):
    replies = table.post("platform", "/v1/batch", requests=requests)["replies"]
    return [(each["status"], each["body"].get("error")) for each in replies]


def test_each_token_is_told_by_its_holder_until_it_ends(table):
    (ann, anns, _), (bob, bobs, _) = seat(table), seat(table)
    table.post("platform", "/v1/player-tokens/end", id=new_id(), player=bob)
    found = table.post("platform", "/v1/token-holders", token_sha256=[bobs, anns, UNKNOWN])
    assert found == {"holders": [None, {"name": ann, "role": "player"}, None]}


def test_each_request_stands_or_falls_alone_and_a_repeat_changes_nothing(table):
    (ann, anns, _), (bob, _, _) = seat(table), seat(table)
    requests = (
        change(bob, new_id(), stake=1),
        change(ann, new_id(), token_sha256=anns),
        change(bob, new_id(), token_sha256=UNKNOWN),
    )
    for _ in range(2):
        assert outcomes(table, *requests) == [(409, "below_minimum"), (200, None), (409, "token_ended")]
    readings = [{"route": "players", "body": {"player": name}} for name in (ann, bob)]
    replies = table.post("platform", "/v1/batch", requests=readings)["replies"]
    assert [each["body"] for each in replies] == [table.get(f"/v1/players/{name}") for name in (ann, bob)]
    assert [each["body"]["at_stake"] for each in replies] == [500, 0]


def test_a_request_in_a_players_name_has_only_that_players_rights(table):
    (ann, anns, prefix), (bob, _, _) = seat(table), seat(table)
    staffs = token_digest(table.tokens["supervisor"])
    assert outcomes(
        table,
        change(ann, prefix + "1", token_sha256=anns, as_player=True),
        change(bob, prefix + "2", token_sha256=anns, as_player=True),
        change(ann, new_id(), token_sha256=staffs, as_player=True),
        change(ann, new_id(), as_player=True),
    ) == [(200, None), *[(403, "forbidden")] * 3]


@pytest.mark.parametrize("bad", [{"route": "cash-outs", "body": {}}, {"route": "bets", "body": {}}, {}, None])
def test_one_malformed_request_refuses_the_whole_batch(table, bad):
    ann, _, _ = seat(table)
    reply = table.request("platform", "POST", "/v1/batch", json={"requests": [change(ann, new_id()), bad]})
    assert (reply.status_code, "requests[1]" in reply.json()["message"]) == (422, True)
    assert table.get(f"/v1/players/{ann}")["bets"] == []
