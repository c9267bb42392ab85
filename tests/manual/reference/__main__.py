"""`make docs` runs this, to write the reference pages anew."""

from tests.manual.reference.pages import FOLDER, NAMES, render

for name in NAMES:
    (FOLDER / f"{name}.md").write_text(render(name))
