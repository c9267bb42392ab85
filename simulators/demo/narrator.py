"""Tells the demo's rounds in the terminal and the lobby, from the event stream."""

from collections import defaultdict, deque

from rich.console import Console

from controller.core.game import Game
from simulators.virtual import Json

_NO_SPINS = {
    "too_few_rotations": "the ball made fewer than three rotations",
    "same_direction": "the ball ran with the rotor",
    "croupier": "it was called off",
}
_ASK = "Settle it from the pit, or wait for the supervisor"
LINES_KEPT = 14


class Narrator:
    def __init__(self, game: Game, quiet: bool = False) -> None:
        """A `quiet` one speaks only in the lobby."""
        self._game = game
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, quiet=quiet)
        self.lately: deque[str] = deque(maxlen=LINES_KEPT)  # for the lobby, without the players' doings

    def say(self, text: str, style: str = "") -> None:
        self._console.print(text, style=style)
        if text.startswith(("  ", "\n")) and style != "dim":
            self.lately.append(text.lstrip("\n"))

    def aside(self, text: str) -> None:
        """What really happened, which the table is never told."""
        self.say(f"  ({text})", "italic cyan")

    def tell(self, event: Json) -> None:
        match event["type"]:
            case "round_opened":
                self.say(f"\nRound {event['round']}: place your bets", "bold")
            case "bets_accepted":
                self._tell_bets(event)
            case "bets_closed":
                self.say("  No more bets")
            case "ball_launched":
                self.say("  The ball is in the track")
            case "no_spin":
                reason = _NO_SPINS.get(event["reason"], event["reason"])
                self.say(f"  NO SPIN: {reason}. The bets stay; spin again", "bold yellow")
            case "dolly_placed":
                self.say(f"  The croupier places the dolly on {event['pocket']}")
            case "pocket_read":
                self.say(f"  The sensors read {event['pocket']}")
            case "pocket_unread":
                self.say(
                    f"  UNREAD: the table does not trust its sensors on this ball. {_ASK}", "bold yellow"
                )
            case "dolly_disputed" | "hand_held":
                self.say(f"  DISPUTED ({event['cause'].replace('_', ' ')}). {_ASK}", "bold yellow")
            case "hand_confirmed":
                self.say("  The croupier confirms the cards")
            case "cards_cleared":
                self.say("  The croupier clears the void hand's cards away")
            case "card":
                self.say(f"  Card {event['card']}")
            case "shuffled":
                self.say("\nThe shoe is shuffled", "bold")
            case "card_burnt":
                self.say("  A card is burnt", "dim")
            case "twin_queried":
                self.say("  The same card twice: the croupier must say repeat or twin", "yellow")
            case "shuffle_due":
                self.say("  CUT CARD: this is the shoe's last hand", "bold yellow")
            case "misread":
                self.say("  MISREAD: the hand holds until the card is scanned again", "bold yellow")
            case "decided":
                self.say(f"  {event['player']} chooses {event['choice']} on {event['on']}", "dim")
            case "result" if event.get("manual"):
                self.say(
                    f"  Result: {self._game.describe(event['result'])}, entered by a supervisor", "bold green"
                )
            case "result":
                laps = f", after {event['rotations']} rotations" if event.get("rotations") else ""
                self.say(f"  Result: {self._game.describe(event['result'])}{laps}", "bold green")
            case "round_settled":
                paid = ", ".join(f"{player} {_money(amount)}" for player, amount in event["payouts"].items())
                staked = _money(event["staked"])
                self.say(f"  Round {event['round']} settled: {staked} staked; paid {paid or 'nobody'}")
            case "fault":
                self.say(f"  FAULT {event['code']}: {event['message']} {event['remedy']}", "bold red")
            case "notice" if event["code"] != "hand_held":
                self.say(f"  {event['code']}: {event['message']}", "yellow")
            case "round_void" | "resumed" | "round_corrected" | "table_closed":
                reason = f": {event['reason']}" if event.get("reason") else ""
                self.say(f"  {event['type'].replace('_', ' ').capitalize()}{reason}", "yellow")

    def _tell_bets(self, event: Json) -> None:
        by_player = defaultdict(list)
        for bet in event["bets"]:
            by_player[bet["player"]].append(f"{_money(bet['stake'])} on {bet['on']}")
        for player, bets in by_player.items():
            self.say(f"  {player} bets {' and '.join(bets)}", "dim")


def _money(amount: int) -> str:
    return f"{amount // 100:,}.{amount % 100:02}"
