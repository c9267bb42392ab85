"""Runs the demo from start to finish."""

import queue
import threading
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path

import httpx

from drivers.errors import UserError
from simulators.demo.baccarat import BaccaratCroupier
from simulators.demo.camera import Camera
from simulators.demo.cards import RedDogCroupier
from simulators.demo.cashiers import Cashier, OperatorsWallet
from simulators.demo.croupier import WHEEL_SPEED, Croupier, RouletteCroupier
from simulators.demo.lobby import Lobby
from simulators.demo.narrator import Narrator
from simulators.demo.platform import Platform
from simulators.live import LiveTable, new_id
from simulators.setup import Sections
from simulators.virtual import Json

BETTING_SECONDS = 15
CARD_CROUPIERS = {"red_dog": RedDogCroupier, "baccarat": BaccaratCroupier}


def run_demo(
    folder: Path,
    game: str,
    wallet: str,
    seed: int,
    pace: float,
    rounds: int | None,
    metrics_port: int | None,
    video: bool,
) -> None:
    sections = sections_for(game, wallet, pace)
    if metrics_port:
        sections["metrics"] = {"listen": f"127.0.0.1:{metrics_port}"}
    camera = Camera(folder / "video", game) if video else None
    if camera:
        sections |= camera.sections()

    with (
        camera or nullcontext(),
        LiveTable(folder, game, seed, WHEEL_SPEED * pace, **sections) as table,
        ExitStack() as parts,
    ):
        narrator = Narrator(table.config.game)
        with staffed(table, narrator, seed, pace, parts) as lobby:
            narrator.say(f"Watch and play at {lobby.url}", "bold cyan")
            narrator.say(
                f"The controller is a real `tableside run --config {table.config_path}`. Ctrl-C stops it."
            )
            lobby.platform.cashier.introduce()
            play(lobby, rounds, camera)
        table.terminate()


def sections_for(game: str, wallet: str, pace: float) -> dict[str, Sections]:
    timings = {"betting_seconds": BETTING_SECONDS, "decision_seconds": 10, "result_seconds": 4}
    paced = {key: seconds / pace for key, seconds in timings.items()}
    sections: dict[str, Sections] = {"table": {**paced, "wallet": wallet}}
    if game == "roulette":
        sections["roulette"] = {"zero_rule": "en_prison"}
    return sections


def staffed(table: LiveTable, narrator: Narrator, seed: int, pace: float, parts: ExitStack) -> Lobby:
    """Gives a running table its simulated people, and the lobby from which a visitor joins them."""
    game, wallet = table.config.game.name, table.config.table.wallet
    cashier = OperatorsWallet(table, narrator, parts) if wallet == "operator" else Cashier(table)
    croupier = (
        RouletteCroupier(table, narrator, pace)
        if game == "roulette"
        else CARD_CROUPIERS[game](table, narrator, pace, seed)
    )
    return Lobby(table, Platform(table, cashier, seed), croupier, narrator)


def play(lobby: Lobby, rounds: int | None, camera: Camera | None = None) -> None:
    try:
        _play(lobby.table, lobby.narrator, lobby.platform, lobby.croupier, rounds, camera)
    except httpx.TransportError:
        logs = "".join(path.read_text()[-2000:] for path in sorted(lobby.table.log_path.parent.glob("*.log")))
        raise UserError(f"a part of the demo has stopped:\n{logs}") from None


def _play(
    table: LiveTable,
    narrator: Narrator,
    platform: Platform,
    croupier: Croupier,
    rounds: int | None,
    camera: Camera | None,
) -> None:
    events: queue.Queue[Json] = queue.Queue(maxsize=1000)
    threading.Thread(target=_listen, args=(table, events), name="events", daemon=True).start()
    table.post("croupier", "/v1/table/sign-in", id=new_id())
    table.open()
    while True:
        croupier.act()
        platform.cashier.act()
        if camera:
            camera.show(croupier.for_the_camera())
        with suppress(queue.Empty):
            event = events.get(timeout=0.05)
            croupier.see(event)
            narrator.tell(event)
            platform.react(event)
            if event["type"] in ("round_settled", "round_void") and event["round"] == rounds:
                return


def _listen(table: LiveTable, events: queue.Queue[Json]) -> None:
    # If the controller goes, the main thread finds out and says so.
    with suppress(httpx.HTTPError, RuntimeError), table.events("platform", after=0, detail=True) as stream:
        for event in stream:
            events.put(event)
