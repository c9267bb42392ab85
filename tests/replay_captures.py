"""Replays every capture in a folder and checks it against the folder's expected.json.

    python tests/replay_captures.py FOLDER

expected.json maps a capture's name to {"results": [pockets], "fault": true, false or null for either}.
A capture that it does not name must replay without an error, and give no result and no card.
"""

import json
import sys
from pathlib import Path

from controller.replay import replay_capture
from drivers.errors import UserError

NOTHING = {"results": [], "fault": None}


def problem(path: Path, expected: dict) -> str | None:
    try:
        outcomes = replay_capture(path).outcomes
    except UserError as error:
        return str(error)
    results = [
        each.get("pocket") or each["card"] for each in outcomes if each["outcome"] in ("result", "card")
    ]
    faults = [each["reason"] for each in outcomes if each["outcome"] == "fault"]
    if results != expected["results"]:
        return f"gave {results}, and should give {expected['results']}"
    if expected["fault"] is not None and bool(faults) != expected["fault"]:
        return f"gave the faults {faults}, and should give {'one' if expected['fault'] else 'none'}"
    return None


def main(folder: Path) -> int:
    expected = json.loads((folder / "expected.json").read_text())
    names = sorted({*expected, *(path.stem for path in folder.glob("*.jsonl"))})
    problems = {name: problem(folder / f"{name}.jsonl", expected.get(name, NOTHING)) for name in names}
    for name, found in problems.items():
        print(f"FAILED {name}: {found}" if found else f"ok     {name}")
    return 1 if any(problems.values()) or not names else 0


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "expected.json").is_file():
        sys.exit("Name one folder that holds captures and an expected.json.")
    sys.exit(main(Path(sys.argv[1])))
