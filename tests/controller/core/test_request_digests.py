"""Journals hold each request's digest, so a retry that spans an upgrade must get the same one."""

import msgspec
import pytest

from controller.games import GAMES
from simulators.virtual import make_command

COMMANDS = {kind.path: kind for game in GAMES.values() for kind in game.procedure.commands}
VALUES = {
    "id": 'é"\\☃/',
    "round": 7,
    "reason": "a\n\x01\x7f\u2028😀",
    "player": "p",
    "amount": 5,
    "withdraw": ["w"],
    "bets": [{"stake": 1, "on": "17", "id": "b"}],
    "bet": "b",
    "choice": "raise",
    "request": "leave",
    "fault": "f",
    "spin": 2,
    "disputed": False,
    "pocket": "0",
    "cards": ["10h", "As"],
    "card": "10h",
    "draw": 3,
    "answer": "twin",
    "preview": "x",
    "result": {"winner": "tie", "cards": ["AS"], "pocket": "1"},
}
# As pydantic computed them, with every field and with only those that are required.
DIGESTS = {
    "buy-ins": ("d7417c96", "d7417c96"),
    "cash-outs": ("c59d35d9", "c59d35d9"),
    "bet-changes": ("9a8f589f", "7ff4c025"),
    "decisions": ("9bb7b7bc", "9bb7b7bc"),
    "player-requests": ("9af4adff", "9af4adff"),
    "player-tokens/end": ("b59ca516", "c59d35d9"),
    "table/open": ("39ed1883", "37693d53"),
    "table/close": ("39ed1883", "37693d53"),
    "table/resume": ("75bc1399", "37693d53"),
    "table/play-on": ("39ed1883", "39ed1883"),
    "table/void": ("2325da81", "2325da81"),
    "table/sign-in": ("37693d53", "37693d53"),
    "table/sign-out": ("37693d53", "37693d53"),
    "table/no-more-bets": ("2325da81", "1f31d68d"),
    "rounds/{n}/corrections": ("f3250a2d", "f71e3ea6"),
    "table/no-spin": ("9ef56f17", "1f31d68d"),
    "table/no-spin-reason": ("966e1cca", "966e1cca"),
    "table/dolly": ("a8969df4", "6b235458"),
    "table/witness": ("28a34478", "6b235458"),
    "table/confirm": ("bbd7e078", "b19019d0"),
    "table/cards-differ": ("2325da81", "1f31d68d"),
    "table/hand": ("be2e4c2e", "be2e4c2e"),
    "table/clear": ("2325da81", "1f31d68d"),
    "table/card": ("13b20433", "20b2cded"),
    "table/unread-card": ("ceeb91d2", "1f31d68d"),
    "table/repeat-or-twin": ("20b42b98", "d3678248"),
    "table/exposed-card": ("ceeb91d2", "1f31d68d"),
    "table/cut-card": ("2325da81", "1f31d68d"),
    "table/shuffle": ("ceeb91d2", "1f31d68d"),
}


@pytest.mark.parametrize("path", DIGESTS)
def test_a_commands_digest_is_the_stored_one(path):
    fields = msgspec.structs.fields(COMMANDS[path])
    full = {each.name: VALUES[each.name] for each in fields if each.name in VALUES}
    least = {each.name: VALUES[each.name] for each in fields if each.required or each.name == "id"}
    assert tuple(make_command(COMMANDS[path], body).digest()[:8] for body in (full, least)) == DIGESTS[path]
