"""What a supervisor types stays in the pit, and what the pit sends is safe to send again."""

import pytest
from playwright.sync_api import expect

from simulators.live import LiveTable
from tests.support.screens.browser import UNHURRIED, confirm


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with LiveTable(tmp_path_factory.mktemp("words"), table=UNHURRIED | {"result_seconds": 60}) as live:
        yield live


def test_players_read_a_fixed_cause_and_a_resume_names_its_fault(screens, table):
    terminal, display, pit = screens.seat("ada", 1000), screens.open("display"), screens.open("pit")
    table.bet("ada", "17", 100)
    expect(display.locator("[data-chips='17']")).to_be_visible()
    confirm(pit, "Void round", "Ada is cheating")
    expect(pit.locator(".headline")).to_contain_text("Ada is cheating")
    for page in (terminal, display):
        expect(page.locator(".headline")).to_contain_text(
            "A supervisor's decision. Every stake has gone back."
        )
        assert "cheating" not in page.content()

    table.unplug()
    fault = table.wait_for("fault")["fault"]
    table.plug()
    with pit.expect_request("**/v1/table/resume") as sent:
        confirm(pit, "Resume", "Cable was kicked")
    assert sent.value.post_data_json["id"] and sent.value.post_data_json["fault"] == fault["at"]
    table.wait_for("betting")
