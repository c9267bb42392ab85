"""The pit's log, rounds by time, and signing out."""

import pytest

from controller.core.commands.staff import Close, NoMoreBets, SignIn, SignOut, Void
from controller.games.roulette.commands import CallNoSpin
from controller.journal.acts import ActFilter, all_acts
from controller.journal.reader import reading
from simulators.live import LiveTable, new_id
from simulators.virtual import CROUPIER
from tests.support.play import play, refused


def test_rounds_after_a_sign_out_are_in_nobodys_name(virtual):
    table = virtual("roulette")
    table.do(SignIn, CROUPIER)
    with refused("not_on_duty"):
        table.do(SignOut)
    play(table, "3")
    table.do(SignOut, CROUPIER)
    table.restart()
    table.wait_for("betting")
    assert [event["croupier"] for event in table.events_of("round_opened")] == [None, CROUPIER.name, None]


def test_the_log_has_every_act_and_fault_and_no_ordinary_play(virtual):
    table = virtual("roulette")
    table.bet("a", "17", 100)
    table.do(NoMoreBets, CROUPIER)
    table.do(CallNoSpin, CROUPIER)
    table.spin(mishap="short_spin")
    play(table, "17")
    table.do(Void, reason="spilt drink")
    table.unplug()
    table.do(Close, reason="end of shift")
    with reading(table.config.journal_path) as journal:
        assert [(kind, event.tag()) for kind, event in all_acts(journal, ActFilter())] == [
            ("table", "table_opened"),
            ("call", "bets_closed"),
            *[("incident", "no_spin")] * 2,
            ("call", "dolly_placed"),
            ("call", "result"),
            ("void", "round_void"),
            ("fault", "fault"),
            ("table", "table_closed"),
        ]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Three rounds, each closed by the croupier and voided by the supervisor."""
    times = {"betting_seconds": 300, "result_seconds": 0}
    with LiveTable(tmp_path_factory.mktemp("log"), "red_dog", table=times) as live:
        live.open()
        for number in (1, 2, 3):
            live.wait_for("betting", number)
            live.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=number)
            live.post("supervisor", "/v1/table/void", id=new_id(), round=number, reason=f"reason {number}")
        yield live


def test_the_log_comes_in_pages_and_is_filtered(table):
    def found(query):
        return [(each["kind"], each["event"]["round"]) for each in table.get(f"/v1/log?{query}")["entries"]]

    whole = table.get("/v1/log")
    first = table.get("/v1/log?limit=4")
    rest = table.get(f"/v1/log?limit=5&before={first['next']}")
    assert (first["entries"] + rest["entries"], rest["next"]) == (whole["entries"], None)
    assert found("kind=void&kind=table") == [("void", 3), ("void", 2), ("void", 1), *[("table", 0)] * 3]
    assert found("by=croupier-1&round=2") == [("call", 2)]
    _, second, earliest = (each["event"] for each in table.get("/v1/log?kind=void")["entries"])
    assert (second["by"], second["reason"]) == ("pit-1", "reason 2")
    assert found(f"kind=void&since={earliest['at']}&until={second['at']}") == [("void", 1)]


def test_rounds_are_found_by_time(table):
    def from_(time, **more):
        reply = table.request("platform", "GET", "/v1/rounds", params={"at": time, **more}).json()
        return [each["round"] for each in reply["rounds"]]

    assert from_(table.get("/v1/rounds/2")["opened_at"]) == [2, 1]
    assert from_("2001-01-01T00:00:00+07:00") == []
    assert from_(table.get("/v1/rounds/1")["opened_at"], after=0, limit=2) == [2, 3]
    assert from_("2001-01-01T00:00:00Z", after=2**53 - 1) == []


def test_recalls_look_ups_refuse_whoever_and_whatever_they_are_not_for(table):
    player = table.post("platform", "/v1/player-tokens", player="a")["token"]
    for who, path, error in [
        (player, "rounds/1/bets?times=true", "forbidden"),
        (player, "rounds/1/money", "forbidden"),
        ("croupier", "names?like=a", "forbidden"),
        ("supervisor", "names?like=", "bad_request"),
        ("supervisor", "rounds?before=3&after=1", "bad_request"),
        ("supervisor", "rounds/99/money", "unknown_round"),
        ("supervisor", f"rounds/{table.wait_for('betting')['round']}/money", "round_open"),
    ]:
        assert table.request(who, "GET", f"/v1/{path}").json()["error"] == error


@pytest.mark.parametrize(
    ("who", "query", "status"),
    [
        ("croupier", "", 403),
        ("supervisor", "kind=gossip", 422),
        ("supervisor", "since=2026-01-01T00:00:00", 422),
        ("supervisor", "since=20270115", 422),
        ("supervisor", "until=0001-01-01T00:00:00%2B14:00", 422),
    ],
)
def test_the_log_is_for_supervisors_and_never_guesses_a_zone(table, who, query, status):
    assert table.request(who, "GET", f"/v1/log?{query}").status_code == status
