"""Replays every capture in a folder and checks it against the folder's expected.json.

    python tests/replay_captures.py FOLDER

expected.json maps a capture's name to {"results": [pockets], "fault": true, false or null for either}.
A capture that it does not name must replay without an error, and give no result and no card.

If a folder named `faults` lies beside FOLDER, its captures are checked too, against FAULTS below.
So is the recording of an Angel Eye shoe in a folder named `baccarat`, against the hands in its README.
"""

import json
import random
import re
import sys
import tempfile
from pathlib import Path

from controller.tools.replay import replay_capture
from drivers.errors import UserError
from drivers.links.capture import Capture
from drivers.readings import Notice
from simulators.shoes.scanners import cut_up

NOTHING = {"results": [], "fault": None}


# Each is a capture that once gave a wrong answer. Its outcomes must be one of those listed, where "no_spin"
# stands for any reason. With "notice", it must also give a notice whose message holds that text.
UNTOUCHED_OR_NOTHING = {"outcomes": [["17"], ["no_spin"], []]}
FAULTS = {
    "rotor-reversed": UNTOUCHED_OR_NOTHING,
    "ball-put-back": UNTOUCHED_OR_NOTHING,
    "stiff-bearing": {"outcomes": [["17"], ["unreadable"]], "notice": ""},
    "keyboard-ctrl-j": {"outcomes": [["5S"]]},
    "keyboard-alt-keypad": {"outcomes": [["5S"]]},
    "barcode-no-ending": {"outcomes": [["misread", "6H"]], "notice": "no ending"},
}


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


def fault_problem(path: Path) -> str | None:
    if path.stem not in FAULTS:
        return "has no known answer: add it to FAULTS"
    try:
        replay = replay_capture(path)
    except UserError as error:
        return str(error)
    expected = FAULTS[path.stem]
    vague = [each.get("pocket") or each.get("card") or each["outcome"] for each in replay.outcomes]
    exact = [each.get("reason", word) for each, word in zip(replay.outcomes, vague, strict=True)]
    if vague not in expected["outcomes"] and exact not in expected["outcomes"]:
        return f"gave {exact}, and should give one of {expected['outcomes']}"
    notices = [finding.message for _, finding in replay.findings if isinstance(finding, Notice)]
    if "notice" in expected and not any(expected["notice"] in message for message in notices):
        return f"lacks its notice, and gave {notices}"
    return None


def listed_hands(readme: str) -> list[tuple[list[str], list[str], str]]:
    """From table cells such as `| 1 | 2S 9S QD | 7C 7H | banker`."""
    rows = re.findall(r"\| (\d+) \| ([\w ]+) \| ([\w ]+) \| (player|banker|tie)", readme)
    rows.sort(key=lambda row: int(row[0]))
    return [(player.split(), banker.split(), winner) for _, player, banker, winner in rows]


def hands_problem(path: Path, expected: list) -> str | None:
    """As it was recorded, in one read, a byte at a time, and cut at random in 50 ways."""
    whole = b"".join(entry.data for entry in Capture(path).entries())
    cuts = [[whole], [bytes([byte]) for byte in whole]]
    for chance in map(random.Random, range(50)):
        cuts.append([read for at in range(0, len(whole), 40) for read in cut_up(whole[at : at + 40], chance)])
    with tempfile.TemporaryDirectory() as folder:
        paths = [path, *(Path(folder, f"cut-{number}.jsonl") for number in range(len(cuts)))]
        for cut_path, reads in zip(paths[1:], cuts, strict=True):
            lines = ({"t": number / 50, "rx": read.hex()} for number, read in enumerate(reads))
            cut_path.write_text("\n".join(map(json.dumps, [{"capture": 1, "driver": "angeleye"}, *lines])))
        for each in paths:
            ends = [end for end in replay_capture(each).outcomes if end["outcome"] not in ("card", "burn")]
            hands = [(end.get("player"), end.get("banker"), end.get("winner", end)) for end in ends]
            if not expected or hands != expected:
                return f"gave {hands} as {each.name}, and should give {expected}"
    return None


def main(folder: Path) -> int:
    expected = json.loads((folder / "expected.json").read_text())
    names = sorted({*expected, *(path.stem for path in folder.glob("*.jsonl"))})
    problems = {name: problem(folder / f"{name}.jsonl", expected.get(name, NOTHING)) for name in names}
    if (faults := folder.resolve().with_name("faults")).is_dir():
        for name in sorted({*FAULTS, *(path.stem for path in faults.glob("*.jsonl"))}):
            problems[f"faults/{name}"] = fault_problem(faults / f"{name}.jsonl")
    if (baccarat := folder.resolve().with_name("baccarat")).is_dir():
        hands = listed_hands((baccarat / "README.md").read_text())
        for path in baccarat.glob("angeleye*.jsonl"):
            problems[f"baccarat/{path.stem} ({len(hands)} hands)"] = hands_problem(path, hands)
    for name, found in problems.items():
        print(f"FAILED {name}: {found}" if found else f"ok     {name}")
    return 1 if any(problems.values()) or not names else 0


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "expected.json").is_file():
        sys.exit("Name one folder that holds captures and an expected.json.")
    sys.exit(main(Path(sys.argv[1])))
