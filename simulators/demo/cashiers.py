"""Where the demo's play money is: at the table, or in an operator's wallet behind a real bridge."""

from contextlib import ExitStack

from simulators.demo.croupier import Trouble
from simulators.demo.narrator import Narrator
from simulators.live import LiveTable, new_id
from simulators.wallet.live import LiveBridge, LiveWallet

VISITOR = "visitor"
BUY_IN = 100_000
CALL_SECONDS = 0.05
REPLIES_LOST = 3


class Cashier:
    """The table holds the balances."""

    def __init__(self, table: LiveTable) -> None:
        self._table = table
        self.door: LiveTable | LiveBridge = table  # where bets are sent
        self.troubles: dict[str, Trouble] = {}

    def introduce(self) -> None:
        """Tells of any parts of its own."""

    def act(self) -> None:
        """Causes any trouble that has been asked for."""

    def top_up(self, player: str) -> None:
        if self._table.balance(player) < BUY_IN // 10:
            self._table.buy_in(player, BUY_IN)

    def cash_out(self, player: str) -> None:
        self._table.post("platform", "/v1/cash-outs", id=new_id(), player=player)

    def token_for(self, player: str) -> str:
        return str(self._table.post("platform", "/v1/player-tokens", player=player)["token"])


class OperatorsWallet(Cashier):
    def __init__(self, table: LiveTable, narrator: Narrator, parts: ExitStack) -> None:
        super().__init__(table)
        self._narrator = narrator
        folder = table.config_path.parent
        self._wallet = parts.enter_context(LiveWallet(folder, balance=BUY_IN, delay=CALL_SECONDS))
        self.door = self._bridge = parts.enter_context(LiveBridge(table, self._wallet))
        self._session = new_id()
        self.troubles = {
            "lose-replies": Trouble(
                "Lose the wallet's replies",
                f"The wallet books the next {REPLIES_LOST} debits and credits, and its replies are lost. "
                "The bridge sends each again with the same id, so no money moves twice.",
            ),
            "end-session": Trouble(
                "End the player's session",
                "The wallet refuses the player's new bets, and still takes their winnings. "
                "Press Player again for a new session.",
            ),
        }

    def introduce(self) -> None:
        self._narrator.say(
            f"Players' money is in a simulated wallet at {self._wallet.url}, "
            f"behind a real `tableside-bridge run --config {self._bridge.config_path}`."
        )

    def act(self) -> None:
        if self.troubles["lose-replies"].take():
            for call in ("debit", "credit"):
                self._wallet.plan(call, "lost_reply", REPLIES_LOST)
            self._narrator.aside("the wallet's next replies will be lost")
        if self.troubles["end-session"].take():
            self._wallet.end_session(self._session)
            self._narrator.aside("the operator has ended the visitor's session")

    def top_up(self, player: str) -> None:
        if self._wallet.change(player) < BUY_IN // 10:
            self._wallet.change(player, BUY_IN)

    def cash_out(self, player: str) -> None:
        """Their money never left the wallet."""

    def token_for(self, player: str) -> str:
        self._session = new_id()
        issued = self._bridge.post("platform", "/v1/player-tokens", player=player, session=self._session)
        return str(issued["token"])
