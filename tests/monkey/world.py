"""The table moves on by itself: the wheel or the shoe, a bad cable, other players and other staff."""

from simulators.live import new_id
from simulators.shoes.deck import CARDS

CHIP = 500


class World:
    def __init__(self, table, luck, player):
        self.table, self.luck, self.player = table, luck, player
        self.wagers = [wager["on"] for wager in table.get("/v1/wagers")["wagers"]]
        self.spin = None
        self.card = CARDS[0]

    def move(self):
        view = self.table.view
        moves = {
            self.play: 2 if view["phase"] == "betting" else 14,
            self.bet: 2,
            self.move_money: 1,
            self.correct: 1,
            self.interfere: 1,
            self.pull_cable: 0.2,
        }
        self.luck.choices(list(moves), list(moves.values()))[0](view)

    def rest(self):
        if self.spin:
            self.table.wheel.wait_until_over(self.spin)

    def ask(self, who, path, **body):
        """The monkey may have got there first, so a refusal is no failure."""
        reply = self.table.request(who, "POST", f"/v1/{path}", json=body)
        assert reply.status_code in (200, 404, 409), reply.text

    def call(self, view, route, **body):
        self.ask("other supervisor", f"table/{route}", id=new_id(), round=view["round"], **body)

    def play(self, view):
        """What the table waits for. The monkey gets its chance at each call, since most moves are its own."""
        if view["phase"] in ("closed", "fault"):
            self.ask("other supervisor", "table/open" if view["phase"] == "closed" else "table/resume")
        elif view.get("clear_due"):
            self.call(view, "clear")
        elif view["phase"] == "confirming":
            if self.luck.random() < 0.4:  # the monkey needs several taps for these
                self.confirm(view)
        elif view.get("hold") == "repeat_or_twin":
            self.call(view, "repeat-or-twin", answer="repeat")
        elif view.get("shuffle_due") and view["waiting_for"]:
            self.call(view, "shuffle")
        elif self.table.config.wheel:
            if not self.spin or self.table.wheel.is_over(self.spin):
                mishap = self.luck.choice([None, None, "short_spin"])
                self.spin = self.table.wheel.spin(self.luck.choice(["0", "8", "17"]), mishap)
        elif self.luck.random() < 0.1:
            self.table.shoe.misread()
        else:
            self.card = self.card if self.luck.random() < 0.2 else self.luck.choice(CARDS)
            self.table.shoe.scan(self.card)

    def confirm(self, view):
        if self.table.config.wheel:
            self.call(view, "dolly", pocket=self.luck.choice([self.spin.pocket or "0", "20"]), reason="Seen")
        elif view["disputed"]:
            self.call(view, "void", reason="The cards differ")
        else:
            self.call(view, "confirm", cards=view["cards"])

    def bet(self, view):
        player = self.luck.choice(["a neighbour", self.player])
        slip = {"id": new_id(), "player": player, "on": self.luck.choice(self.wagers), "stake": CHIP}
        self.ask("platform", "bets", round=max(1, view["round"]), bets=[slip])

    def move_money(self, view):
        if self.table.balance(self.player) > 20 * CHIP and self.luck.random() < 0.3:
            self.ask("platform", "cash-outs", id=new_id(), player=self.player)
        else:
            self.table.buy_in(self.player, 100 * CHIP)

    def correct(self, view):
        path = f"rounds/{max(1, view['round'] - 1)}/corrections"
        result = self.luck.choice([None, *view["recent"]])
        stated = result and {key: result[key] for key in ("pocket", "cards") if key in result}
        self.ask("other supervisor", path, id=new_id(), result=stated, reason="Video")

    def interfere(self, view):
        if self.luck.random() < 0.5:
            self.call(view, "void", reason="Interference")
        else:
            self.ask("other croupier", "table/sign-in", id=new_id())

    def pull_cable(self, view):
        self.rest()
        self.table.unplug()
        self.table.plug()
