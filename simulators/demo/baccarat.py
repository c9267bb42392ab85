"""The demo's baccarat croupier, who deals a shoe from the burn to the cut card and then shuffles."""

import time
from itertools import groupby

from controller.core.commands import Reply
from controller.games.cards.table import DOUBLE_SCAN_SECONDS
from simulators.demo.croupier import Croupier, Trouble
from simulators.demo.narrator import Narrator
from simulators.live import LiveTable, new_id
from simulators.shoes.deck import Shoe
from simulators.virtual import Json

CARDS_BEFORE_THE_CUT = 140  # a third of the shoe, so that a visitor sees its end in about ten minutes
HANDS_HURRIED = 12
LOST_SCAN_SECONDS = 5
ROADS = {
    "bead": "Bead plate",
    "big": "Big road",
    "big_eye": "Big eye",
    "small": "Small road",
    "cockroach": "Cockroach",
}


class BaccaratCroupier(Croupier):
    def __init__(self, table: LiveTable, narrator: Narrator, pace: float, seed: int) -> None:
        super().__init__(
            table,
            narrator,
            pace,
            mishap=Trouble("Misread the next card", "The hand will hold. Watch the croupier's screen."),
            hurry=Trouble(
                "Hurry through a dozen hands", "Bets close at once. Watch the roads on the display."
            ),
            cut=Trouble("Bring out the cut card", "That hand is the shoe's last, and a shuffle follows."),
        )
        self._shoe = Shoe(table.view["rules"]["decks"], seed)
        self._hurried_until = 0  # a round
        self._last_card: str | None = None
        self._scanned_at = 0.0
        self._seen_at_scan: object = None  # the table as it was before the last scan

    def _play(self, view: Reply, waited: float) -> None:
        if self.troubles["hurry"].take():
            self._hurried_until = view["round"] + HANDS_HURRIED
        hurried = view["round"] < self._hurried_until
        if (view["waiting_for"] or {}).get("code") == "shuffle" and view["phase"] in ("waiting", "result"):
            if view["round"] == 0 or waited >= 10:
                self._call(view, "shuffle")
                self._shoe.shuffle()
        elif view["hold"] == "repeat_or_twin":
            if waited >= 2:
                self._call(view, "repeat-or-twin", answer="twin")
        elif view["phase"] == "betting" and not view["burns_due"]:
            if hurried and waited >= 0.5:
                self._call(view, "no-more-bets")
        elif view["next_card"] and not self._scan_is_on_its_way(view):
            pause = 3 if view["hold"] else 0.2 if hurried else 0.4 if view["burns_due"] else 1
            if waited >= pause:
                self._draw(view)

    def _scan_is_on_its_way(self, view: Reply) -> bool:
        unchanged = self._seen_at_scan == (view["round"], view["cards_drawn"], view["hold"])
        return unchanged and time.monotonic() < self._scanned_at + LOST_SCAN_SECONDS

    def _draw(self, view: Reply) -> None:
        if not (view["shuffle_due"] or view["burns_due"]) and (
            self.troubles["cut"].take() or view["cards_drawn"] >= CARDS_BEFORE_THE_CUT
        ):
            self._call(view, "cut-card")
        if not view["hold"] and self.troubles["mishap"].take():
            self._table.shoe.misread()
        else:
            card = self._shoe.draw()
            if card == self._last_card:  # any sooner, and a twin would pass for a double scan
                time.sleep(2 * DOUBLE_SCAN_SECONDS)
            if view["burns_due"] and not view["cards_drawn"]:
                self._narrator.aside(f"The shoe's first card is {card}, which sets how many more are burnt")
            self._table.shoe.scan(card)
            self._last_card = card
        self._seen_at_scan = (view["round"], view["cards_drawn"], view["hold"])
        self._since = self._scanned_at = time.monotonic()

    def _call(self, view: Reply, call: str, **fields: str) -> None:
        self._table.post("croupier", f"/v1/table/{call}", id=new_id(), round=view["round"], **fields)

    def see(self, event: Json) -> None:
        if event["type"] != "round_settled":
            return
        roads = self._table.get("/v1/roads")
        self._narrator.say(f"  Big road: {_streaks(roads['big'])}")
        if self._table.view["shuffle_due"]:
            for road, name in ROADS.items():
                self._narrator.say("\n    ".join([f"  {name}:", *_picture(roads[road])]), "dim")


def _letter(cell: Json) -> str:
    return str(cell["winner"][0].upper() if "winner" in cell else cell["colour"][0])


def _streaks(big_road: list[Json]) -> str:
    streaks = (streak for _, streak in groupby(big_road, _letter))
    return " ".join("".join(_letter(cell) + "t" * cell["ties"] for cell in each) for each in streaks) or "-"


def _picture(road: list[Json]) -> list[str]:
    letters = {(cell["x"], cell["y"]): _letter(cell) for cell in road}
    width, height = (1 + max((cell[axis] for cell in road), default=-1) for axis in "xy")
    return [" ".join(letters.get((x, y), ".") for x in range(width)) for y in range(height)]
