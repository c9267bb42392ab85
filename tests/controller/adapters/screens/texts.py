"""Gathers the texts that the screens' scripts ask for: `make texts`.

That rewrites the template, and gives each shipped catalogue the same entries.
"""

import json
import re
from pathlib import Path

import polib

import controller
from controller.adapters.screens.catalogues import SHIPPED, TEMPLATE

ROOT = Path(controller.__file__).parent
SCRIPTS = sorted(path for path in ROOT.rglob("*.js") if path.name != "language.js")
STRING = r'"(?:[^"\\\n]|\\.)*"'
CALL = re.compile(rf"\b(t|tc|tn)\(\s*(?:({STRING})(?:,\s*({STRING}))?\s*[,)])?")
HEADER = {
    "Project-Id-Version": "tableside",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    "Plural-Forms": "nplurals=2; plural=(n != 1);",
}


def asked_for(script):
    source = script.read_text()
    for call in CALL.finditer(source):
        function, *literals = call.groups()
        texts = [json.loads(literal) for literal in literals if literal]
        line = source.count("\n", 0, call.start()) + 1
        assert len(texts) == len(function), f"{script}:{line}: write the English out in the call"
        fields = {"t": ["msgid"], "tc": ["msgctxt", "msgid"], "tn": ["msgid", "msgid_plural"]}[function]
        yield polib.POEntry(**dict(zip(fields, texts, strict=True)))


def template():
    entries = {}
    for script in SCRIPTS:
        name = re.sub(r".*/static/|games/|screens/", "", script.relative_to(ROOT).as_posix())
        for found in asked_for(script):
            entry = entries.setdefault(found.msgid_with_context, found)
            entry.occurrences = list(dict.fromkeys([*entry.occurrences, (name, "")]))
            entry.flags = ["python-brace-format"] * ("{" in entry.msgid)  # translators' tools then check it
            entry.msgstr_plural = {0: "", 1: ""} if entry.msgid_plural else {}
    file = polib.POFile(wrapwidth=0)
    file.header = "The texts of tableside's terminal and display."
    file.metadata = HEADER
    file.extend(entries.values())
    return file


def main():
    template().save(TEMPLATE)
    for path in SHIPPED.glob("*.po"):
        old, new = polib.pofile(path), template()
        new.header, new.metadata = old.header, old.metadata
        for entry in new:
            if known := old.find(entry.msgid, msgctxt=entry.msgctxt):
                entry.msgstr, entry.msgstr_plural = known.msgstr, known.msgstr_plural
        new.save(path)
        print(f"{path.name}: {len(new.untranslated_entries())} of {len(new)} texts are not translated.")


if __name__ == "__main__":
    main()
