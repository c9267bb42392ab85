"""The files and targets that the developers' pages name must exist."""

import re

from tests.support.printed_code import DOCS

ROOT = DOCS.parent


def test_every_named_file_exists():
    names = re.findall(r"`(\w+/[\w/.]*)`", (DOCS / "develop/architecture.md").read_text())
    assert len(names) > 25
    assert [
        name for name in names if not (ROOT / name).exists() and not (ROOT / "controller" / name).exists()
    ] == []


def test_every_named_make_target_exists():
    pages = "".join(path.read_text() for path in DOCS.glob("develop/*.md"))
    named = set(re.findall(r"(?:\bmake |`(?=test-))([a-z-]+)", pages))
    makefiles = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("tests/**/targets.mk")])
    assert len(named) > 25
    assert named - set(re.findall(r"^([a-z-]+):", makefiles, re.MULTILINE)) == set()
