"""The manual as a whole: its generated pages, its links and its length. tests/manual runs its examples."""

import re
from pathlib import Path

import pytest

from tests.manual.reference.pages import FOLDER, NAMES, render

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("drivers/**/*.md"))]
MAX_WORDS = 25_000


def prose(page):
    return re.sub(r"^ *```.*?```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def links(page):
    without_code = re.sub(r"`[^`]*`", "", prose(page))
    return re.findall(r'(?:\]\(|(?:src|href)="|^\[.+\]: )(?!https?:)([^\s")]+)', without_code, re.MULTILINE)


def anchors(page):
    """As GitHub makes them: a heading that is repeated gets a number."""
    found = []
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        found.append(re.sub(r"\]\(.*?\)|[^\w -]", "", heading.lower()).replace(" ", "-"))
    return [f"{name}-{n}" if (n := found[:at].count(name)) else name for at, name in enumerate(found)]


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("name", NAMES)
def test_a_generated_page_says_what_the_code_does(name):
    assert (FOLDER / f"{name}.md").read_text() == render(name), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert [link for link in links(page) if not leads_somewhere(link, page)] == []


def test_pages_that_alerts_units_and_messages_name_exist():
    folders = ("controller", "drivers", "simulators", "systemd", ".ci")
    files = [ROOT / "Makefile", ROOT / "pyproject.toml", *PAGES]
    files += [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix != ".pyc"]
    named = {
        (str(path.relative_to(ROOT)), link)
        for path in filter(Path.is_file, files)
        for link in re.findall(r"docs/[\w/-]+\.md(?:#[\w-]+)?", path.read_text(errors="replace"))
    }
    assert any("#" in link for _, link in named)
    assert [(path, link) for path, link in sorted(named) if not leads_somewhere(link, MANUAL[0])] == []


def test_the_manual_can_be_read_in_an_evening():
    assert sum(len(page.read_text().split()) for page in MANUAL if page.parent != FOLDER) <= MAX_WORDS
