"""Checks the drawing rules and the roads against a live provider's records, which are not ours to publish.

    python -m tests.controller.games.baccarat.check_recorded FOLDER

FOLDER/hands.txt has a hand on each line: both first cards, both second cards, both third cards and both
totals, the player's first. Card n has the rank (n - 1) mod 13 + 1, and 0 is no card.

FOLDER/roads.txt has lines of `SHOE ROAD CELLS`, where `#` parts columns and `,` rows. A bead is a digit for
the pairs and one for the winner. A cell of the big road has the ties and the total before those two.
"""

import sys
from collections import defaultdict
from pathlib import Path

from controller.games.baccarat.hand import hand_outcome, total
from controller.games.baccarat.roads import draw

WINNERS = {"1": "player", "2": "banker", "3": "tie"}
COLOURS = {"1": "blue", "2": "red"}
DERIVED = {"eye": "big_eye", "small": "small", "roach": "cockroach"}
# This shoe opens tie, banker, tie. The provider loses the first tie, and we count both.
OUR_TIES = {("BAV06", (0, 0)): 2}


def hand_agrees(line):
    *numbers, player_total, banker_total = map(int, line.split())
    cards = ["A23456789TJQK"[(n - 1) % 13] + "SHDC"[(n - 1) // 13] if n else None for n in numbers]
    try:
        ours = hand_outcome([card for card in cards if card])
    except ValueError:
        return False
    sides = [[card for card in side if card] for side in (cards[::2], cards[1::2])]
    return sides == [ours["player"], ours["banker"]] and [*map(total, sides)] == [player_total, banker_total]


def cells(text):
    columns = enumerate(text.split("#"))
    return {(x, y): cell for x, column in columns for y, cell in enumerate(column.split(",")) if cell}


def by_place(road, *keys):
    return {(cell["x"], cell["y"]): tuple(cell[key] for key in keys) for cell in road}


def marks(digits):
    return WINNERS[digits[-1]], bool(int(digits[-2]) & 1), bool(int(digits[-2]) & 2)


def roads_that_differ(shoe, recorded):
    beads = {
        (x, start // 2): marks(column[start : start + 2])
        for x, column in enumerate(recorded["bead"].split("#"))
        for start in range(0, len(column), 2)
    }
    keys = ("winner", "player_pair", "banker_pair")
    drawn = draw([{**dict(zip(keys, bead, strict=True)), "natural": False} for bead in beads.values()])
    ours = {"bead": by_place(drawn["bead"], *keys), "big": by_place(drawn["big"], *keys, "ties")}
    big = cells(recorded["big"]).items()
    theirs = {
        "bead": beads,
        "big": {place: (*marks(cell), OUR_TIES.get((shoe, place), int(cell[0]))) for place, cell in big},
    }
    for name, road in DERIVED.items():
        ours[road] = by_place(drawn[road], "colour")
        theirs[road] = {place: (COLOURS[cell],) for place, cell in cells(recorded[name]).items()}
    return [road for road in ours if ours[road] != theirs[road]]


def main(folder):
    hands = (folder / "hands.txt").read_text().splitlines()
    shoes = defaultdict(dict)
    for shoe, road, text in map(str.split, (folder / "roads.txt").read_text().splitlines()):
        shoes[shoe][road] = text
    wrong = [f"the hand {line}" for line in hands if not hand_agrees(line)]
    wrong += [f"{shoe} {road}" for shoe, roads in shoes.items() for road in roads_that_differ(shoe, roads)]
    print(f"{len(hands)} hands and {len(shoes)} sets of roads. Different: {', '.join(wrong) or 'none'}.")
    return 1 if wrong or not hands or not shoes else 0


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "roads.txt").is_file():
        sys.exit("Name one folder that holds hands.txt and roads.txt.")
    sys.exit(main(Path(sys.argv[1])))
