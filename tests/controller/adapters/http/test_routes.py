"""The HTTP contract, against one real controller for each game."""

import itertools

import httpx
import pytest

from controller.journal.reader import reading
from simulators.live import LiveTable, new_id

LONG = {"betting_seconds": 600, "result_seconds": 0}
STAFF = {"auditor", "platform", "croupier", "supervisor"}
WHO_MAY = {
    **dict.fromkeys(
        ["table/open", "table/close", "table/resume", "table/void", "table/card"], frozenset({"supervisor"})
    ),
    **dict.fromkeys(["rounds/1/corrections", "rounds/1/corrections/preview"], frozenset({"supervisor"})),
    **dict.fromkeys(
        ["table/no-more-bets", "table/no-spin", "table/dolly", "table/sign-in"],
        frozenset({"supervisor", "croupier"}),
    ),
    **dict.fromkeys(["buy-ins", "cash-outs", "bets", "decisions", "player-tokens"], frozenset({"platform"})),
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Round 1 has been played: `a` had 100 on 17, 18 and 19, and 17 came."""
    with LiveTable(tmp_path_factory.mktemp("api"), table=LONG) as live:
        live.open()
        live.wait_for("betting")
        live.buy_in("a", 10_000)
        for pocket in ("17", "18", "19"):
            assert live.bet("a", pocket, 100, id=f"on/{pocket}")["status"] == "accepted"
        live.spin("17")
        live.wait_for("betting", round=2)
        yield live


def error(response):
    body = response.json()
    assert set(body) == {"error", "message"}
    return response.status_code, body["error"]


def head(table):
    """Refusals must leave it where it is."""
    with reading(table.config.journal_path) as journal:
        return journal.head()


def test_the_table(table):
    view = table.get("/v1/table", "platform")
    assert {"id", "game", "closes_at", "currency", "limits", "rules", "journal_id"} <= set(view)
    assert (view["phase"], view["round"], view["fault"]) == ("betting", 2, None)


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer guess"}, {"Authorization": "Basic eA=="}])
def test_no_known_token(table, headers):
    assert error(table.http.get("/v1/table", headers=headers)) == (401, "unauthorized")


@pytest.mark.parametrize("route", WHO_MAY)
def test_the_role_is_checked_before_the_body(table, route):
    for role in STAFF:
        response = table.request(role, "POST", f"/v1/{route}", content=b"{not json")
        assert error(response) == ((422, "bad_json") if role in WHO_MAY[route] else (403, "forbidden"))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        *[({"amount": amount}, "amount") for amount in (0, -1, 1.5, 100.0, "100", True, None, 2**53)],
        ({"player": ""}, "player"),
        ({"player": "line\nbreak"}, "player"),
        ({"id": "x" * 129}, "id"),
        ({"id": 7}, "id"),
        ({"ammount": 1}, "ammount"),
    ],
)
def test_a_malformed_request_names_its_field_and_changes_nothing(table, change, named):
    before = head(table)
    response = table.request(
        "platform", "POST", "/v1/buy-ins", json={"id": "m", "player": "m", "amount": 1} | change
    )
    assert error(response) == (422, "bad_request")
    assert f"body.{named}" in response.json()["message"]
    assert head(table) == before


def test_json_is_read_whatever_type_the_client_gives_it(table):
    body = b'\xef\xbb\xbf{"id": "curl", "player": "curl", "amount": 5}'
    headers = table.headers("platform") | {"Content-Type": "application/x-www-form-urlencoded"}
    assert table.http.post("/v1/buy-ins", content=body, headers=headers).json()["balance"] == 5


def test_statuses(table):
    number = table.view["round"]
    calls = [
        ("supervisor", "POST", "/v1/table/resume", None, (409, "wrong_phase")),
        (
            "supervisor",
            "POST",
            "/v1/table/void",
            {"id": "v", "round": 1, "reason": "x"},
            (409, "wrong_round"),
        ),
        (
            "supervisor",
            "POST",
            "/v1/table/void",
            {"id": "v", "round": number, "reason": " "},
            (422, "bad_request"),
        ),
        ("croupier", "POST", "/v1/table/shuffle", {"id": "s", "round": number}, (409, "wrong_game")),
        ("platform", "DELETE", "/v1/bets/on/17", None, (409, "wrong_round")),
        (
            "platform",
            "POST",
            "/v1/decisions",
            {"id": "d", "bet": "on/17", "choice": "half"},
            (409, "too_late"),
        ),
        ("platform", "GET", "/v1/bets/nothing", None, (404, "unknown_bet")),
        ("platform", "GET", "/v1/rounds/99", None, (404, "unknown_round")),
        ("platform", "GET", "/v1/nothing", None, (404, "not_found")),
    ]
    for role, method, path, body, expected in calls:
        assert error(table.request(role, method, path, json=body)) == expected, path


def test_a_bet_and_its_round_can_be_recalled(table):
    bet = table.get("/v1/bets/on%2F17", "platform")
    assert (bet["status"], bet["payout"], table.balance("a")) == ("won", 3600, 13_300)
    recalled = table.get("/v1/rounds/1", "platform")
    assert (recalled["status"], recalled["result"]) == ("settled", {"pocket": "17"})
    first = table.get("/v1/rounds/1/bets?limit=2")
    rest = table.get(f"/v1/rounds/1/bets?limit=2&after={first['next']}")
    assert ([bet["on"] for bet in first["bets"] + rest["bets"]], rest["next"]) == (["17", "18", "19"], None)
    assert [each["round"] for each in table.get("/v1/rounds?player=a")["rounds"]] == [1]


def test_a_players_history_comes_with_their_bets(table):
    (played,) = table.get("/v1/rounds?player=a&bets=true&limit=10")["rounds"]
    assert (played["bets"], played["bets_next"]) == (table.get("/v1/rounds/1/bets?player=a")["bets"], None)
    assert error(table.request("platform", "GET", "/v1/rounds?bets=true")) == (422, "bad_request")
    assert error(table.request("viewer", "GET", "/v1/rounds?bets=true&player=a")) == (403, "forbidden")


def test_players_are_paged_and_their_names_stay_text(table):
    names = ["x/../y", "Robert'); DROP TABLE bets;--", "\N{SNOWMAN} ?#%"]
    for name in names:
        table.buy_in(name, 9)
    assert [table.balance(name) for name in names] == [9, 9, 9]
    listed, after = [], ""
    while after is not None:
        page = table.request("platform", "GET", "/v1/players", params={"limit": 2, "after": after}).json()
        listed, after = listed + [each["player"] for each in page["players"]], page["next"]
    assert listed == sorted(set(listed))
    assert set(names) < set(listed)


@pytest.mark.parametrize("role", sorted(STAFF))
def test_sensor_timings_are_the_supervisors_alone(table, role):
    with table.events(role, after=0, detail=True) as events:
        reading = next(event for event in events if event["type"] == "pocket_read")
    recalled = table.request(role, "GET", "/v1/rounds/1").text
    assert ("evidence" in reading) == ("lap_seconds" in recalled) == (role == "supervisor")


def test_the_stream_resumes_with_no_gap_and_goes_on_live(table):
    last, _ = head(table)
    with table.events("platform", after=3) as events:
        past = list(itertools.islice(events, last - 3))
        table.buy_in("late", 1)
        live = next(events)
    assert [event["seq"] for event in [*past, live]] == list(range(4, last + 2))
    assert (live["type"], live["journal_id"]) == ("bought_in", table.view["journal_id"])
    assert live["at"].endswith("Z")


def test_a_subscriber_far_behind_is_served_from_the_journal(table):
    for _ in range(300):
        table.buy_in("busy", 1)
    last, _ = head(table)
    with table.events("platform", after=0) as events:
        assert [event["seq"] for event in itertools.islice(events, last)] == list(range(1, last + 1))


def test_a_stream_starts_from_now_by_default(table):
    with table.events("platform") as events:
        table.post("croupier", "/v1/table/sign-in", id=new_id())
        assert next(events)["type"] == "croupier_changed"


def test_a_last_event_id_past_the_end(table):
    with pytest.raises(httpx.HTTPStatusError, match="409"), table.events(after=10**9):
        pass
