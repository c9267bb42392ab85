"""The configuration that `tableside init` writes."""

import re
from pathlib import Path

SYSTEM_FOLDER = Path("/etc/tableside")

_TABLE = """\
# Commented settings show their defaults. Check changes with `tableside check`; they apply at the next start.

[table]
id = "{id}"
game = "{game}"
currency = "EUR"             # ISO 4217, or "XXX" for play money. Like id and game, fixed once it has run.
state_dir = "{state_dir}"
# betting_seconds = 20
# decision_seconds = 10
# result_seconds = 4
# resume = "supervisor"      # "auto" also resumes by itself, unless bets had closed on a round with stakes
# min_free_mb = 100          # no round opens with less disk space than this

[limits]                     # in the currency's smallest unit, for each player and position
{inside_limits}outside_min = 500
outside_max = 200_000
# round_max = 1_000_000      # for each player in a round; by default there is none
"""

_GAMES = {
    "roulette": """
[roulette]
# wheel = "single_zero"      # or "double_zero"
# zero_rule = "lose"         # or "la_partage", "en_prison"
# min_rotations = 3
# dolly = "auto"             # "croupier" or "witness": a reading is the result only once they confirm it
unread = "supervisor"        # who enters a pocket that the sensors missed; "no_spin" spins it again

[wheel]                      # `tableside devices` prints this section for what is plugged in
driver = "sensorhead"        # or "cammegh"
port = "/dev/ttyACM0"        # better, its /dev/serial/by-id/ name, which never changes
""",
    "red_dog": """
[red_dog]
# decks = 1
# shuffle = "every_hand"     # or "cut_card"

[shoe]                       # `tableside devices` prints this section for what is plugged in
driver = "barcode"           # or "zebra_ssi", "beetek"; or "hid_keyboard", "hid_pos" with usb = "05e0:1200"
port = "/dev/ttyACM0"        # better, its /dev/serial/by-id/ name, which never changes
""",
}

_LISTENERS = """
[api]
listen = "127.0.0.1:8750"    # beyond loopback it needs tls_cert and tls_key

[metrics]
listen = "127.0.0.1:9750"

# [display] drives a number display, and [nats] copies the journal to a broker: see the manual.

# `tableside add-user` adds users below.
"""


def first_config(path: Path, game: str) -> str:
    table_id = re.sub(r"[^A-Za-z0-9_.-]+", "-", path.stem).strip("-_.")[:64] or "table"
    # The service may write only to its own folder under /var/lib. Elsewhere, keep the state beside the file.
    installed = path.absolute().parent == SYSTEM_FOLDER
    state_dir = f"/var/lib/tableside/{table_id}" if installed else f"{table_id}-state"
    inside = "inside_min = 100\ninside_max = 10_000\n" if game == "roulette" else ""
    return (
        _TABLE.format(id=table_id, game=game, state_dir=state_dir, inside_limits=inside)
        + _GAMES[game]
        + _LISTENERS
    )
