"""A table's configuration, drawn at random."""

from collections.abc import Collection
from random import Random
from typing import Any, NamedTuple

from simulators.shoes.scanners import SCANNERS
from simulators.soak.device_server import DeviceServer
from simulators.soak.model.books import Rules

# The share of seeds for each device. A spin under a sensor head costs the most to simulate.
GAMES = {
    "roulette": {"sensorhead": 15, "cammegh": 20, "cammegh_automatic": 10},
    "red_dog": dict.fromkeys(SCANNERS, 11),
    "baccarat": {**dict.fromkeys(SCANNERS, 5), "angeleye": 25},
}
WITNESS_SHARE = 0.3


class Setup(NamedTuple):
    game: str
    device: str

    def __str__(self) -> str:
        return f"{self.game}, {self.device}"


class Conditions(NamedTuple):
    """What a seed is played under. The defaults are the soak's own, and the others measure one thing."""

    auto: bool = False  # the second source is taken away
    faults: bool = True  # of the controller, its disk and its cable
    untouched: bool = False  # nobody errs or tampers, and the only trouble is noise on a shoe's line
    stops_at_a_wrong_result: bool = True  # or else only counts it


SOAK = Conditions()
SETUPS = [Setup(game, device) for game, devices in GAMES.items() for device in devices]


def draw_setup(random: Random, games: Collection[str]) -> Setup:
    setups = [setup for setup in SETUPS if setup.game in games]
    return random.choices(setups, [GAMES[game][device] for game, device in setups])[0]


def draw_server(random: Random, device: str) -> DeviceServer | None:
    is_usb = device in SCANNERS and SCANNERS[device].usb_id
    return DeviceServer(random) if not is_usb and random.random() < 0.6 else None


def draw_rules(random: Random, setup: Setup, earlier: Rules | None = None, auto: bool = False) -> Rules:
    """Everything may change at a restart but the game and the hardware.

    Who confirms a result is left to the product's defaults, unless it is a witness or `auto` is set.
    """
    pick, (game, device) = random.choice, setup
    rules: dict[str, Any] = {
        "table": {
            "betting_seconds": pick([1.5, 2, 3, 6]),
            "decision_seconds": pick([1.5, 2.5, 4]),
            "result_seconds": pick([0, 0, 0.5, 2]),
            "resume": pick(["supervisor", "auto"]),
        },
        "limits": {
            "inside_min": pick([1, 25, 100]),
            "inside_max": pick([1500, 10_000]),
            "outside_min": pick([1, 101, 500]),
            "outside_max": pick([3001, 200_000]),
            "round_max": pick([None, None, 9000]),
        },
    }
    if game != "roulette":
        usb = SCANNERS[device].usb_id if device in SCANNERS else None
        rules["shoe"] = {"driver": device, **({"usb": usb} if usb else {})}
    if game == "baccarat":
        shuffle = pick(["every_hand", *["cut_card"] * 5])
        rules["baccarat"] = {
            "decks": pick([1, 2, 6, 8, 8, 8]),
            "shuffle": shuffle,
            "cut_card_percent": pick([50, 75, 80]),
            "burn": pick(["first_card", "none", "first_card" if shuffle == "cut_card" else "none"]),
            "commission": pick(["standard", "six_pays_half", "ez"]),
            "tie_pays": pick([8, 9]),
        }
    elif game == "red_dog":
        odds = {"spread_1": 5, "spread_2": 4, "spread_3": 2, "spread_4_or_more": 1, "three_of_a_kind": 11}
        rules["red_dog"] = {
            "decks": pick([1, 1, 2, 6, 8]),
            "shuffle": pick(["every_hand", "cut_card"]),
            "cut_card_percent": pick([50, 75]),
            "burn_after_shuffle": pick([0, 0, 0, 2]),
            "burn_each_hand": pick([0, 0, 0, 1]),
            "pays": pick([odds, {name: random.randint(1, 20) for name in odds}]),
        }
    else:
        driver, _, automatic = device.partition("_")
        rules["wheel"] = {"driver": driver, **({"launch": True} if automatic else {})}
        rules["roulette"] = {
            "wheel": earlier["roulette"]["wheel"] if earlier else pick(["single_zero"] * 2 + ["double_zero"]),
            "zero_rule": pick(["lose", "la_partage", "en_prison", "en_prison"]),
            "min_rotations": pick([3, 3, 4]) if driver == "sensorhead" else 3,
        }
        if random.random() < WITNESS_SHARE:
            rules["roulette"]["dolly"] = "witness"
    if auto:
        rules[game]["dolly" if game == "roulette" else "confirm"] = "auto"
    return rules
