"""`remove-user` against a running table, and what `status` and `doctor` say of a file that was edited."""

import os
import subprocess

import pytest

from controller.cli.operate import reload
from controller.cli.setup.users import remove_user
from drivers.errors import UserError
from simulators.live import LiveTable
from tests.end_to_end.test_reloading import edit, journalled
from tests.support.network.api_clients import make_certificate
from tests.support.system.commands import BIN, tableside


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("removing")
    with LiveTable(folder, api=make_certificate(folder), limits={"inside_max": 1000}) as live:
        live.open()
        yield live


@pytest.fixture
def table(running):
    """Each test leaves the files as it found them."""
    files = {path: path.read_bytes() for path in (running.config_path, running.config.api.tls_key)}
    yield running
    for path, content in files.items():
        path.write_bytes(content)
    assert running.reload()["problem"] is None


def works(table, role):
    return table.request(role, "GET", "/v1/me").is_success


def test_a_token_and_its_stream_end_at_once_and_no_other_edit_comes_into_force(table):
    edit(table, "inside_max = 1000", "inside_max = 2000")
    table.config.api.tls_key.write_text("a renewal that went wrong, which any reload refuses")
    with table.events("croupier") as stream:
        tableside("remove-user", "croupier-1", "--by", "Pit 2", "--reason", "Left", "-c", table.config_path)
        assert not works(table, "croupier") and works(table, "platform")
        list(stream)  # it has ended
    last = journalled(table, "users_changed")[-1]
    assert (last["removed"][0]["name"], last["by"], last["reason"]) == ("croupier-1", "Pit 2", "Left")
    health = table.http.get(f"{table.metrics_url}/healthz").json()
    assert health["config_file"]["differs"] == ["limits.inside_max"]


@pytest.mark.parametrize("mistake", ["inside_max = 1,000", "inside_maks = 1000"])
def test_in_a_file_with_a_mistake_it_fails_and_says_that_the_token_works(table, mistake):
    edit(table, "inside_max = 1000", mistake)
    said = tableside("remove-user", "croupier-1", "-c", table.config_path, status=78)
    assert "NOT removed" in said.stderr and not said.stdout and works(table, "croupier")
    assert "cannot read or use it" in tableside("status", "-c", table.config_path, status=78).stdout


def test_it_fails_if_the_table_does_not_confirm(table, monkeypatch):
    monkeypatch.setattr(reload, "REMOVAL_SECONDS", 0.1)
    monkeypatch.setattr(os, "kill", lambda pid, number: None)  # as if the table were deaf to it
    with pytest.raises(UserError, match="MAY STILL WORK"):
        remove_user("croupier-1", table.config_path)
    assert works(table, "croupier")


def test_status_and_doctor_name_what_differs(table):
    def said():
        doctor = subprocess.run([BIN / "tableside", "doctor", "-c", table.config_path], capture_output=True)
        return tableside("status", "-c", table.config_path).stdout, doctor.stdout.decode()

    edit(table, "inside_max = 1000", "inside_max = 1_000  # the same")
    assert not any("differs" in each for each in said())
    edit(table, 'role = "viewer"', 'role = "auditor"')
    assert all("the file differs from what is running: users" in each for each in said())
