"""A real process takes a new configuration while people play."""

import json
import ssl

import pytest

from controller.core.actors import token_digest
from controller.journal.reader import reading
from simulators.live import LiveTable, new_id, wait_until
from tests.support.network.api_clients import LONG_ROUNDS, connect, head, make_certificate, refusal, reply_on
from tests.support.system.commands import tableside


@pytest.fixture
def table(tmp_path):
    with LiveTable(tmp_path, table=LONG_ROUNDS, limits={"inside_max": 1000}) as live:
        live.open()
        live.wait_for("betting")
        live.buy_in("a", 100_000)
        yield live


def edit(table, old, new):
    text = table.config_path.read_text()
    assert old in text
    table.config_path.write_text(text.replace(old, new))


def journalled(table, kind):
    with reading(table.config.journal_path) as journal:
        events = [json.loads(record.body) for record in journal.records_after(0)]
    return [event for event in events if event["type"] == kind]


def metrics(table):
    return table.http.get(f"{table.metrics_url}/metrics").text.splitlines()


def test_users_change_at_once_and_limits_from_the_next_round(table):
    config = ("--config", table.config_path)
    token = tableside("add-user", "anna", "--role", "croupier", *config).stdout.strip()
    edit(table, token_digest(table.tokens["croupier"]), "0" * 64)
    edit(table, "inside_max = 1000", "inside_max = 2000")
    edit(table, "discard_seconds = 0.1", "discard_seconds = 0.2")
    with table.events("croupier") as leaver, table.events("viewer") as stayer:
        said = tableside("reload", "--by", "Pit 2", "--reason", "Friday", *config).stdout
        list(leaver)  # it has ended
        assert "limits.inside_max" in said and "next round" in said and "it: wheel.discard_seconds." in said
        assert table.get("/v1/me", token)["name"] == "anna"

        assert table.bet("a", "17", 2000)["status"] == "refused"
        table.tokens["croupier"] = token
        table.spin("5")
        table.wait_for("betting", round=2)
        assert table.bet("a", "17", 2000)["status"] == "accepted"
        assert any(event["type"] == "round_settled" for event in stayer)

    (rules,), (_, users) = journalled(table, "configured"), journalled(table, "users_changed")
    assert rules["changes"] == [{"key": "limits.inside_max", "before": 1000, "after": 2000}]
    assert [user["name"] for user in users["added"] + users["removed"]] == [
        "croupier-1",
        "anna",
        "croupier-1",
    ]
    assert {(each["by"], each["reason"]) for each in (rules, users)} == {("Pit 2", "Friday")}
    assert "tableside_config_keys_needing_restart 1.0" in metrics(table)


def test_a_request_that_is_still_arriving_ends_with_its_token(table):
    begun = head(table, "supervisor", "POST /v1/table/close", "Content-Length: 2") + b"{"
    with connect(table, begun) as late:
        edit(table, 'role = "supervisor"', 'role = "viewer"')
        table.reload()
        late.sendall(b"}")
        assert refusal(reply_on(late)) == (401, "unauthorized")


def test_a_bad_file_changes_nothing_and_is_reported(table):
    good = table.config_path.read_text()
    edit(table, 'role = "viewer"', 'role = "croupier"')
    edit(table, "inside_max = 1000", "inside_max = 1,000")
    assert "not valid TOML" in table.reload()["problem"]
    assert table.get("/v1/me", "viewer")["role"] == "viewer"
    assert "tableside_config_reload_failed 1.0" in metrics(table)
    assert "refused at" in tableside("status", "--config", table.config_path, status=78).stdout
    wait_until(lambda: "The reload changed nothing" in table.log_path.read_text(), "the log")

    table.config_path.unlink()
    assert str(table.config_path) in table.reload()["problem"]
    table.config_path.write_text(good)
    assert table.reload()["problem"] is None
    assert "tableside_config_reload_failed 0.0" in metrics(table)
    assert (len(journalled(table, "users_changed")), journalled(table, "configured")) == (1, [])


def test_the_platform_ends_one_players_tokens(table):
    def token_for(player):
        return table.post("platform", "/v1/player-tokens", player=player)["token"]

    first, second, other = map(token_for, "aab")
    table.bet("a", "17", 100)
    ending = {"id": new_id(), "player": "a", "reason": "self-excluded"}
    with table.events(first) as stream:
        table.post("platform", "/v1/player-tokens/end", **ending)
        list(stream)  # it has ended
    later = token_for("a")
    table.post("platform", "/v1/player-tokens/end", **ending)  # a repeat ends no more
    statuses = [table.request(token, "GET", "/v1/me").status_code for token in (first, second, other, later)]
    assert statuses == [401, 401, 200, 200]
    table.spin("17")
    table.wait_for_round(1)
    assert table.balance("a") == 103_500


def test_each_start_journals_the_software_and_the_devices_settings(tmp_path):
    with LiveTable(tmp_path, wheel={"offsets": {"Z1": 1.5}}) as table:
        (started,) = journalled(table, "started")
        assert f'tableside_software_info{{digest="{started["digest"]}"}} 1.0' in metrics(table)
    installed = json.loads(tableside("version", "--json").stdout)
    assert (installed["version"], installed["digest"]) == (started["version"], started["digest"])
    assert tuple(map(int, installed["sqlite"].split("."))) >= (3, 51, 3)  # with no WAL-reset bug
    assert (started["device"]["driver"], started["device"]["offsets"]["Z1"]) == ("sensorhead", 1.5)


def test_a_certificate_is_renewed_under_an_open_stream(tmp_path):
    def served():
        return {ssl.get_server_certificate(table.config.api.listen, timeout=20)}

    api = make_certificate(tmp_path)
    certificate = tmp_path / api["tls_cert"]
    with LiveTable(tmp_path, table=LONG_ROUNDS, api=api) as table, table.events() as stream:
        for _ in range(2):
            make_certificate(tmp_path)
            assert table.reload()["problem"] is None
            assert served() == {certificate.read_text()}

        in_force = served()
        make_certificate(tmp_path)
        certificate.write_text(*in_force)  # with a key that is not its own
        assert "cannot be used" in table.reload()["problem"]
        assert served() == in_force

        table.open()
        assert any(event["type"] == "round_opened" for event in stream)
        assert table.terminate() == 0
