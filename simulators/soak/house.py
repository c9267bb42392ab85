"""A table's configuration, drawn at random."""

from random import Random
from typing import Any

from simulators.shoes.scanners import SCANNERS
from simulators.soak.device_server import DeviceServer
from simulators.soak.model.books import Rules

# The share of seeds for each device. A spin under a sensor head costs the most to simulate.
DEVICES = {"sensorhead": 15, "cammegh": 20, "cammegh_automatic": 10, **dict.fromkeys(SCANNERS, 11)}


def draw_device(random: Random) -> str:
    return random.choices(list(DEVICES), list(DEVICES.values()))[0]


def draw_server(random: Random, device: str) -> DeviceServer | None:
    is_usb = device in SCANNERS and SCANNERS[device].usb_id
    return DeviceServer(random) if not is_usb and random.random() < 0.6 else None


def draw_rules(random: Random, device: str, earlier: Rules | None = None) -> Rules:
    """Everything may change at a restart but the hardware."""
    pick = random.choice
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
    if device in SCANNERS:
        usb = SCANNERS[device].usb_id
        odds = {"spread_1": 5, "spread_2": 4, "spread_3": 2, "spread_4_or_more": 1, "three_of_a_kind": 11}
        rules["shoe"] = {"driver": device, **({"usb": usb} if usb else {})}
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
            "dolly": pick(["auto", "auto", "croupier", "witness"]),
            "unread": pick(["no_spin", "supervisor"]),
        }
    return rules
