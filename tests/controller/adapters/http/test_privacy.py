"""Every route that the API describes, read with every role's token, at the table and through the bridge."""

import json

import pytest

from simulators.live import new_id
from tests.support.network.bridge import casino_in

TYPED = "I think that bob is cheating"
STAFF = {"auditor", "platform", "croupier", "supervisor"}
PUBLIC = {"GET me", "GET table", "GET events", "POST stream-tickets"}
PUBLIC |= {"GET wagers", "GET roads", "GET hot-and-cold", "POST video-tickets"}
HISTORY = {"GET rounds", "GET rounds/{n}"}
OWN_MONEY = {"GET rounds/{n}/bets", "GET players/{player}", "GET bets/{id}"}
BETTING = {"POST bets", "POST bet-changes", "DELETE bets/{id}", "POST decisions", "POST player-requests"}
# A new route is closed to these roles until it is added here.
ROUTES_OF = {
    "viewer": {*PUBLIC, *HISTORY, "GET stakes"},
    "witness": {*PUBLIC, "POST table/witness"},
    "player": {*PUBLIC, *HISTORY, *OWN_MONEY, *BETTING},
    "auditor": {*PUBLIC, *HISTORY, *OWN_MONEY, "GET stakes", "GET players", "GET wheel-health"}
    | {"GET rounds/{n}/money", "GET summary"},
}


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    """Ann and bob have bet in round 1, which was voided, settled from video, and voided again."""
    with casino_in(tmp_path_factory.mktemp("privacy"), "roulette") as casino:
        table, bridge = casino.table, casino.bridge
        table.post("croupier", "/v1/table/sign-in", id=new_id())
        casino.next_round()
        number = casino.round = table.view["round"]
        for name in ("ann", "bob"):
            casino.wallet.change(name)
            slip = {"id": f"bet-of-{name}", "player": name, "on": "17", "stake": 100}
            assert (
                bridge.post("platform", "/v1/bets", round=number, bets=[slip])["results"][0]["reason"] is None
            )
        table.tokens["player"] = bridge.post("platform", "/v1/player-tokens", player="ann", session="s")[
            "token"
        ]
        table.post("supervisor", "/v1/table/close", reason=TYPED)
        table.post("supervisor", "/v1/table/void", id=new_id(), round=number, reason=TYPED)
        for result in ({"pocket": "17"}, None):
            table.post(
                "supervisor", f"/v1/rounds/{number}/corrections", id=new_id(), result=result, reason=TYPED
            )
        table.wait_for("closed")
        casino.wait_until_paid()
        yield casino


def routes(casino):
    paths = casino.table.http.get("/openapi.json").json()["paths"]
    return [f"{method.upper()} {path.removeprefix('/v1/')}" for path in paths for method in paths[path]]


def ask(casino, server, role, route, **query):
    method, path = route.format(n=casino.round, player="bob", id="bet-of-bob").split()
    url = f"{getattr(casino, server).url}/v1/{path}"
    return casino.table.http.stream(method, url, headers=casino.table.headers(role), params=query)


def all_that_is_read(casino, server, role):
    read = {}
    for route in routes(casino):
        if route.startswith("GET") and route != "GET events":
            for query in ({}, {"player": "bob"}):
                with ask(casino, server, role, route, **query) as reply:
                    assert reply.status_code < 500
                    read[route] = read.get(route, "") + (reply.read().decode() if reply.is_success else "")
    with ask(casino, server, role, "GET events", after=0, detail=True, table=True) as reply:
        read["GET events"] = ""
        for line in reply.iter_lines():
            read["GET events"] += line
            if '"waiting_for"' in line:  # the table's view, which follows the last event
                break
    return read


@pytest.mark.parametrize("server", ["table", "bridge"])
@pytest.mark.parametrize("role", ROUTES_OF)
def test_a_role_is_refused_every_route_but_its_own(casino, server, role):
    for route in set(routes(casino)) - ROUTES_OF[role]:
        with ask(casino, server, role, route) as reply:
            assert reply.status_code == 403, route


@pytest.mark.parametrize("server", ["table", "bridge"])
@pytest.mark.parametrize("role", ["viewer", "witness", "player"])
def test_outside_the_staff_nobody_reads_typed_text_or_anothers_name(casino, server, role):
    read = all_that_is_read(casino, server, role)
    secrets = ["cheating", "bob", "pit-1", "platform-1"]
    secrets += {"viewer": ['"ann"', "croupier-1"], "witness": ['"ann"'], "player": []}[role]
    assert [(route, secret) for route in read for secret in secrets if secret in read[route]] == []
    assert '"void_reason":"staff_decision"' in read["GET table"]
    assert '"reason":"staff_decision"' in read["GET events"]


@pytest.mark.parametrize("role", sorted(STAFF))
def test_staff_read_both(casino, role):
    read = all_that_is_read(casino, "table", role)
    assert all(TYPED in read[route] for route in ("GET table", "GET events", "GET rounds/{n}"))
    assert all("bob" in read[route] for route in OWN_MONEY)


def test_a_viewer_learns_the_chips_on_the_layout_but_not_who_played(casino):
    table = casino.table
    assert table.get("/v1/stakes", "viewer") == {"round": casino.round, "stakes": {"17": 200}}
    assert table.request("viewer", "GET", "/v1/rounds?player=bob").status_code == 403


def test_typed_text_reaches_neither_the_transfers_nor_the_wallet(casino):
    booked = casino.wallet.read("SELECT * FROM entries")
    assert len(booked) >= 8 and "cheating" not in json.dumps([booked, casino.transfers()])
