"""Makes each generated page of docs/reference from its template.

In a template, `{{ package.module:NAME }}` stands for that constant, and `{{ name }}` for what the function
of that name returns. The function is in this package's module that is named after the page.
"""

import re
from pathlib import Path
from pkgutil import resolve_name

from tests.manual.reference.markdown import number
from tests.manual.reference.source import ROOT

FOLDER = ROOT / "docs" / "reference"
TEMPLATES = Path(__file__).with_name("templates")
NAMES = sorted(path.stem for path in TEMPLATES.iterdir())


def render(page):
    def filled(match):
        name = match[1]
        return number(resolve_name(name)) if ":" in name else resolve_name(f"{__package__}.{page}:{name}")()

    template = TEMPLATES / f"{page}.md"
    warning = f"<!-- `make docs` writes this page from the code and {template.relative_to(ROOT)}. -->\n\n"
    return warning + re.sub(r"\{\{ (\S+) \}\}", filled, template.read_text())
