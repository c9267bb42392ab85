"""The demo's baccarat croupier, who deals a shoe from the burn to the cut card and then shuffles."""

from itertools import groupby

from controller.core.commands.base import Reply
from controller.games.baccarat.hand import deal
from simulators.demo.cards import CardCroupier
from simulators.demo.croupier import Trouble
from simulators.demo.narrator import Narrator
from simulators.live import LiveTable
from simulators.virtual import Json

CARDS_BEFORE_THE_CUT = 140  # a third of the shoe, so that a visitor sees its end in about ten minutes
HANDS_HURRIED = 12
ROADS = {
    "bead": "Bead plate",
    "big": "Big road",
    "big_eye": "Big eye",
    "small": "Small road",
    "cockroach": "Cockroach",
}


class BaccaratCroupier(CardCroupier):
    def __init__(self, table: LiveTable, narrator: Narrator, pace: float, seed: int) -> None:
        super().__init__(
            table,
            narrator,
            pace,
            seed,
            hurry=Trouble(
                "Hurry through a dozen hands", "Bets close at once. Watch the roads on the display."
            ),
            cut=Trouble("Bring out the cut card", "That hand is the shoe's last, and a shuffle follows."),
        )
        self._hurried_until = 0  # a round

    def _is_complete(self, hand: list[str]) -> bool:
        return deal(hand).next_card is None

    def _pause(self, view: Reply) -> float:
        hurried = view["round"] < self._hurried_until
        return 3 if view["hold"] else 0.2 if hurried else 0.4 if view["burns_due"] else 1

    def _play(self, view: Reply, waited: float) -> None:
        if self.troubles["hurry"].take():
            self._hurried_until = view["round"] + HANDS_HURRIED
        if (view["waiting_for"] or {}).get("code") == "shuffle" and view["phase"] in ("waiting", "result"):
            if view["round"] == 0 or waited >= 10:
                self._call(view, "shuffle")
                self._shoe.shuffle()
        elif view["phase"] == "betting" and not view["burns_due"]:
            if view["round"] < self._hurried_until and waited >= 0.5:
                self._call(view, "no-more-bets")
        else:
            super()._play(view, waited)

    def _draw(self, view: Reply) -> None:
        if not (view["shuffle_due"] or view["burns_due"]) and (
            self.troubles["cut"].take() or view["cards_drawn"] >= CARDS_BEFORE_THE_CUT
        ):
            self._call(view, "cut-card")
        super()._draw(view)
        if view["burns_due"] and not view["cards_drawn"]:
            self._narrator.aside(f"The shoe's first card is {self._last_card}, which sets how many are burnt")

    def see(self, event: Json) -> None:
        super().see(event)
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
