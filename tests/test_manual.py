"""The manual lists what is released, so it must keep up with the code."""

import re
from pathlib import Path

import pytest
from controller.core.diagram import redrawn
from pydantic import BaseModel

from controller.adapters.http import money_routes, round_routes, table_routes, wheel_routes
from controller.adapters.http.settings import User
from controller.adapters.nats.settings import NatsSection
from controller.cli.main import COMMANDS
from controller.config.model import Config
from controller.core.betting import REASONS
from controller.games.red_dog.settings import PayTable
from drivers.registry import SHOES, WHEELS
from simulators.cli.main import COMMANDS as SIMULATOR_COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def missing(names, text):
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]


def test_the_state_diagrams_are_the_machines():
    assert page("table.md").count("stateDiagram-v2") == 2
    assert redrawn(page("table.md")) == page("table.md"), "run `make diagrams`"


def test_every_command_is_listed():
    assert missing([*COMMANDS, *SIMULATOR_COMMANDS], page("configuration.md")) == []


def test_every_key_is_listed():
    sections = [field.annotation for field in Config.model_fields.values()]
    sections = [kind for kind in sections if isinstance(kind, type) and issubclass(kind, BaseModel)]
    sections += [NatsSection, User, PayTable, *WHEELS.values(), *SHOES.values()]
    keys = {key for section in sections for key in section.model_fields}
    assert missing(keys, "".join(path.read_text() for path in PAGES)) == []


def test_every_route_event_and_refusal_is_listed():
    modules = (money_routes, round_routes, table_routes, wheel_routes)
    routes = [route.path_format.removeprefix("/v1") for module in modules for route in module.router.routes]
    source = "".join(path.read_text() for path in ROOT.glob("controller/table/*.py"))
    events = set(re.findall(r'emit\(\s*"(\w+)"', source))
    assert len(events) > 30
    assert missing([*routes, *events, *REASONS], page("api.md")) == []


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
