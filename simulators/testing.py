"""A real table for a platform's own tests, whose wheel and cards do as they are told.

This module's public names are a released interface: see docs/reference/simulated-table.md.
"""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import httpx

from controller.core.commands.base import MAX_INTEGER
from controller.games import GAMES
from controller.games.cards.deck import parse_card
from controller.games.cards.scanner import DOUBLE_SCAN_SECONDS
from simulators.live import PATIENCE_SECONDS, TAKES_A_BALL, LiveTable, new_id, wait_until
from simulators.shoes.angeleye import DIALECTS, MISHAPS
from simulators.shoes.server import ShoeServer

__all__ = ["SimulatedTable"]

Json = dict[str, Any]

# No timer runs out under a slow test, and the next round opens at once.
UNHURRIED = {"betting_seconds": 3600, "decision_seconds": 3600, "result_seconds": 0}
_TAKES_A_CARD = (*TAKES_A_BALL, "dealing", "deciding", "drawing")


class SimulatedTable:
    """Inside its `with` block a `tableside run` is serving at `url`, open and taking bets.

    Keyword arguments are sections of the configuration. Each method returns once the table has reacted.
    """

    def __init__(self, folder: Path | str, game: str = "roulette", **sections: Mapping[str, Any]) -> None:
        if game not in GAMES:
            raise ValueError(f"the game is {' or '.join(map(repr, GAMES))}, not {game!r}")
        sections["table"] = {**UNHURRIED, **sections.get("table", {})}
        layers: dict[str, Any] = sections
        self._live = LiveTable(Path(folder), game, **layers)
        self._clients: dict[str, httpx.Client] = {}
        self._last_card: str | None = None
        self._drew_in_round: int | None = None
        self._plugged = True
        self.url = self._live.url
        self.tokens = self._live.tokens

    def __enter__(self) -> Self:
        self._live.__enter__()
        try:
            self._live.wait_for_device()
            self._live.post("supervisor", "/v1/table/resume" if self.state["fault"] else "/v1/table/open")
            self._come_to_rest()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        while self._clients:
            self._clients.popitem()[1].close()
        self._live.__exit__()

    # Looking

    def client(self, role: str) -> httpx.Client:
        """An HTTP client that is signed in with this role."""
        if role not in self.tokens:
            raise ValueError(f"the roles are {', '.join(self.tokens)}, not {role!r}")
        if role not in self._clients:
            self._clients[role] = httpx.Client(
                base_url=self.url,
                headers=self._live.headers(role),
                timeout=PATIENCE_SECONDS,
                trust_env=False,
                verify=False,  # it talks only to the controller that this object started
            )
        return self._clients[role]

    @property
    def state(self) -> Json:
        """`GET /v1/table`, once the croupier has confirmed a complete hand or cleared a void one."""
        return self._live.play_croupier()

    def wait_for(self, phase: str) -> Json:
        """Waits for a phase that a timer or your own code will bring about, and returns `state`."""
        return self._live.wait_for(phase)

    # Play

    def spin(self, pocket: str) -> Json:
        """Spins the ball into this pocket and places the dolly. Returns the round, as the API gives it.

        If you set `roulette.dolly` yourself, your test plays the croupier or the witness.
        """
        number = self._round_for("wheel", TAKES_A_BALL)["round"]
        if str(pocket) not in self._live.config.game_settings.pockets:
            raise ValueError(f"this wheel has no pocket {pocket!r}")
        self._live.spin(str(pocket))
        return self._after(number, "deciding", "confirming")

    def no_spin(self) -> Json:
        """Throws the ball too feebly. Bets stay closed for the next spin; the third voids the round."""
        before = self._round_for("wheel", TAKES_A_BALL)
        self._live.spin(mishap="short_spin")
        self._wait_for_change(before, "round", "no_spins")
        return self._after(before["round"], "no_more_bets")

    def deal(self, *cards: str) -> Json:
        """Scans these cards in turn, such as "2S" and "TH". Returns the round that took the last.

        It confirms a complete hand, unless you set `confirm` yourself.
        """
        if not cards:
            raise ValueError('name the cards to deal, such as deal("2S", "TH")')
        for card in [parse_card(card) for card in cards]:
            before = self._round_for("shoe", _TAKES_A_CARD)
            if before.get("announced"):
                self._draw(card, before)
            else:
                self._scan(card, before)
            played = self._after(before["round"], *_TAKES_A_CARD, "confirming")
        return played

    def shoe_dialect(self, dialect: str) -> None:
        """Between hands, makes an Angel Eye shoe name its cards as they are drawn ("open") or at the end."""
        if dialect not in DIALECTS:
            raise ValueError(f"the dialects are {', '.join(DIALECTS)}, not {dialect!r}")
        self._angel_eye().angel_eye.dialect = dialect

    # Trouble

    def shoe_mishap(self, mishap: str) -> Json:
        """Has this happen at an Angel Eye shoe. Returns `state`."""
        if mishap not in MISHAPS:
            raise ValueError(f"the mishaps are {', '.join(MISHAPS)}, not {mishap!r}")
        self._angel_eye().mishap(mishap)
        self._catch_up()
        self._come_to_rest()
        return self.state

    def unplug(self) -> None:
        """Pulls out the wheel's or the shoe's cable."""
        self._live.unplug()
        self._plugged = False
        wait_until(lambda: not self.state["device"]["connected"], "the table to miss its device")

    def plug(self) -> None:
        """Puts the cable back. The fault stays until `resume`."""
        self._live.plug()
        self._plugged = True
        self._live.wait_for_device()

    def crash(self) -> None:
        """Kills the controller with SIGKILL, and starts it again at the same `url`."""
        self._live.kill()
        self._live.start()
        if self._plugged:
            self._live.wait_for_device()
            self._come_to_rest()

    def resume(self) -> None:
        """A supervisor resumes play after a fault."""
        self._live.post("supervisor", "/v1/table/resume")
        self._come_to_rest()

    # The croupier's own work

    def _round_for(self, device: str, phases: tuple[str, ...]) -> Json:
        state = self.state
        if state["device"]["name"] != device:
            raise ValueError(f"that takes a {device}, and this table plays {state['game']}")
        if state["phase"] not in phases:
            cause = f": {state['fault']['message']}" if state["fault"] else ""
            raise RuntimeError(f"the table is in the phase {state['phase']}{cause}")
        return state

    def _scan(self, card: str, before: Json) -> None:
        if card in before["cards"] and before["rules"]["decks"] == 1:
            raise ValueError(f"{card} is already in this hand, and there is only one deck")
        if card == self._last_card:
            time.sleep(2 * DOUBLE_SCAN_SECONDS)
        self._live.shoe.scan(card)
        self._last_card = card
        state = self._wait_for_change(before, "round", "phase", "cards_drawn", "hold")
        if state["hold"] == "repeat_or_twin":
            self._live.post(
                "croupier", "/v1/table/repeat-or-twin", id=new_id(), round=state["round"], answer="twin"
            )

    def _angel_eye(self) -> ShoeServer:
        if not self.state.get("announced"):
            raise ValueError('that takes a baccarat table with shoe={"driver": "angeleye"}')
        return self._live.shoe

    def _draw(self, card: str, before: Json) -> None:
        """First starts the shoe afresh if it is not where the table is, as after a void or a shuffle."""
        shoe = self._live.shoe
        left_over = (
            shoe.angel_eye.hand and before["phase"] != "dealing" and before["round"] != self._drew_in_round
        )
        if left_over or bool(before["burns_due"]) != (shoe.angel_eye.burns_left != 0):
            shoe.new_shoe(burn=bool(before["burns_due"]))
        shoe.scan(card)
        self._catch_up()
        self._drew_in_round = before["round"]

    def _catch_up(self) -> None:
        """The table reads its device before any command, even a refused one, and shows its view after."""
        for _ in range(2):
            late = {"id": new_id(), "round": MAX_INTEGER}
            self._live.request("croupier", "POST", "/v1/table/no-more-bets", json=late)

    def _wait_for_change(self, before: Json, *keys: str) -> Json:
        def changed() -> Json | None:
            state = self.state
            return state if any(state[key] != before[key] for key in keys) else None

        return wait_until(changed, "the table to react")

    def _after(self, number: int, *resting_phases: str) -> Json:
        path = f"/v1/rounds/{number}"
        wait_until(
            lambda: self.state["phase"] in resting_phases or self._live.get(path)["status"] != "open",
            f"round {number} to move on",
        )
        self._come_to_rest()
        return self._live.get(path)

    def _come_to_rest(self) -> None:
        """Waits out the pause between rounds, shuffling or restarting the shoe if the table asks for it."""

        def at_rest() -> bool:
            state = self.state
            between_rounds = state["phase"] in ("waiting", "result")
            if between_rounds and state.get("shuffle_due"):
                self._live.post("croupier", "/v1/table/shuffle", id=new_id(), round=state["round"])
            elif (state["waiting_for"] or {}).get("code") in (
                "shoe_in_hand",
                "shoe_in_error",
            ) and between_rounds:
                self._live.shoe.new_shoe(burn=False)
                self._catch_up()
            return not (between_rounds or state["bets_paused"])

        wait_until(at_rest, "the next round")
