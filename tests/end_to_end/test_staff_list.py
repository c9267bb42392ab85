"""Running tables that share a staff list. Each has a folder of its own, away from the list."""

import shutil
import signal
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

from controller.cli.setup.users import Role, add_user, remove_user
from controller.tools.diagnosis import health
from drivers.errors import UserError
from simulators.live import LiveTable, wait_until
from tests.end_to_end.test_reloading import edit, journalled
from tests.support.system.commands import tableside


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("floor")
    (folder / "staff.toml").touch()
    with ExitStack() as stack:
        sections = [{"id": name, "users_file": "../staff.toml"} for name in ("one", "two")]
        yield [stack.enter_context(LiveTable(folder / table["id"], table=table)) for table in sections]


@pytest.fixture
def tables(running):
    """Each test leaves the files as it found them."""
    paths = [running[0].config.table.users_file, *(table.config_path for table in running)]
    files = {path: path.read_bytes() for path in paths}
    yield running
    for path, content in files.items():
        path.write_bytes(content)
    assert [table.reload()["problem"] for table in running] == [None, None]


@pytest.fixture
def staff(tables):
    return tables[0].config.table.users_file


@pytest.fixture
def hire(tables, capsys):
    def hire(name, expires=None):
        add_user(name, Role("supervisor"), tables[0].config_path, expires)
        token = capsys.readouterr().out.strip()
        for table in tables:
            table.tokens[name] = token
            table.reload()  # quicker than waiting for it to notice
        assert admitting(tables, name) == ["one", "two"]

    return hire


def admitting(tables, name):
    return [table.config.table.id for table in tables if table.request(name, "GET", "/v1/me").is_success]


def problem(table):
    return table.http.get(f"{table.metrics_url}/healthz").json()["configuration"]["problem"]


def test_one_removal_ends_the_token_and_its_streams_on_every_table(tables, hire):
    hire("anna")
    edit(tables[1], "[api]", "[api")  # it runs on, and must still shut her out
    with tables[1].events("anna") as stream:
        said = tableside("remove-user", "anna", "--by", "Pit 2", "-c", tables[0].config_path).stdout
        assert admitting(tables, "anna") == []
        list(stream)  # it has ended
    assert "one refuses their token" in said and "two refuses their token" in said
    assert [journalled(table, "users_changed")[-1]["by"] for table in tables] == ["Pit 2", "Pit 2"]


def test_a_table_that_hangs_is_named_delays_no_other_and_catches_up(tables, staff, hire, monkeypatch):
    hire("anna")
    monkeypatch.setattr(health, "ANSWER_SECONDS", 1)
    tables[0].process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(UserError, match=r"(?s)MAY STILL WORK.*\n  one: "):
            remove_user("anna", staff)
        wait_until(lambda: not admitting(tables[1:], "anna"), "the other table to refuse her")
    finally:
        tables[0].process.send_signal(signal.SIGCONT)
    wait_until(lambda: not admitting(tables, "anna"), "the table to read the list")


def test_a_copied_list_removes_a_user_even_if_it_clashes_with_a_tables_own(tables, staff, hire, tmp_path):
    hire("anna")
    original = shutil.copy(staff, tmp_path / "staff.toml")  # on another machine
    add_user("pit-1", Role("viewer"), original)
    remove_user("anna", original)
    assert admitting(tables, "anna") == ["one", "two"]
    shutil.copy(original, staff)
    wait_until(lambda: not admitting(tables, "anna"), "the tables to read the copy")
    assert "pit-1" in problem(tables[0]) and admitting(tables, "supervisor") == ["one", "two"]
    assert journalled(tables[0], "users_changed")[-1]["cause"] == "users_file"


def test_a_broken_list_raises_the_alert_until_it_is_mended(tables, staff, hire):
    hire("anna")
    table, good = tables[0], staff.read_text()
    staff.write_text(good + "[[users")
    assert "staff.toml: is not valid TOML" in wait_until(lambda: problem(table), "the table to refuse it")
    assert "tableside_config_reload_failed 1" in table.http.get(f"{table.metrics_url}/metrics").text
    assert admitting(tables, "anna") == ["one", "two"]
    staff.write_text(good)
    wait_until(lambda: not problem(table), "the table to take it")


def test_a_token_expires_with_its_stream_and_is_journalled(tables, staff, hire):
    hire("anna", "2999-01-01")
    with tables[0].events("anna") as stream:
        soon = datetime.now(UTC) + timedelta(seconds=1.5)
        staff.write_text(staff.read_text().replace("2999-01-01T00:00:00Z", soon.isoformat()))
        list(stream)  # it has ended
    assert datetime.now(UTC) >= soon and not admitting(tables[:1], "anna")
    wait_until(lambda: journalled(tables[0], "users_changed")[-1]["removed"], "the journal to record it")
