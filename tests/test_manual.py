"""The manual lists what is released, so it must keep up with the code."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from pydantic import BaseModel

from controller.adapters.http.routes import TABLE_ROUTES
from controller.adapters.http.settings import User
from controller.adapters.nats.settings import NatsSection
from controller.cli.main import COMMANDS
from controller.config.model import config_model
from controller.core.round.betting import REASONS
from controller.games import GAMES
from controller.games.red_dog.settings import PayTable
from drivers.registry import SHOES, WHEELS
from simulators.cli.main import COMMANDS as SIMULATOR_COMMANDS
from simulators.testing import SimulatedTable
from tests.support.generated_docs import redrawn

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def missing(names, text):
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]


@pytest.mark.parametrize(
    ("name", "drawn"), [("table.md", "stateDiagram-v2"), ("events.md", "| `round_settled` |")]
)
def test_the_diagrams_and_the_tables_of_events_are_the_codes(name, drawn):
    assert drawn in page(name)
    assert all(f" {game} -->" in page(name) for game in GAMES)
    assert redrawn(page(name)) == page(name), "run `make docs`"


def test_every_command_is_listed():
    assert missing([*COMMANDS, *SIMULATOR_COMMANDS], page("configuration.md")) == []


def test_every_key_is_listed():
    sections = [field.annotation for field in config_model().model_fields.values()]
    sections = [kind for kind in sections if isinstance(kind, type) and issubclass(kind, BaseModel)]
    sections += [NatsSection, User, PayTable, *WHEELS.values(), *SHOES.values()]
    keys = {key for section in sections for key in section.model_fields}
    assert missing(keys, "".join(path.read_text() for path in PAGES)) == []


def test_every_route_and_refusal_is_listed():
    routes = [route.name.split()[1].removeprefix("/v1") for route in TABLE_ROUTES]
    assert len(routes) > 30
    assert missing([*routes, *REASONS], page("api.md")) == []


def test_every_page_is_in_the_readme():
    assert [path.name for path in PAGES[1:] if f"docs/{path.name}" not in PAGES[0].read_text()] == []


def test_the_files_that_a_developer_is_sent_to_exist():
    named = re.findall(r"`(\w+/[\w/.]*)`", page("developing.md"))
    assert len(named) > 25
    assert [
        name for name in named if not any((ROOT / top / name).exists() for top in ("", "controller"))
    ] == ["cards/"]


def test_the_platforms_first_requests_work(tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", page("platform.md"), re.DOTALL))
    with SimulatedTable(tmp_path) as table:
        settings = {"TABLE": table.url, "TOKEN": table.tokens["platform"], "no_proxy": "*"}
        printed = subprocess.check_output(["bash", "-ec", script], env=os.environ | settings, text=True)
        assert table.spin("20")["status"] == "settled"
        assert table.client("platform").get("/v1/players/p-17").json()["balance"] == 1800
    assert '"amount":9900' in printed and '"token"' in printed and "error" not in printed


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`]*`", "", path.read_text(), flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|src=")(?!http)([^\s")]+)', prose):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
