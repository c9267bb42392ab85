"""Faults, waits, notices and no spins, with the messages and remedies that the source gives them."""

import ast
import re
from collections import defaultdict

from controller.adapters.metrics import codes
from controller.games import GAMES
from drivers.wheels.cammegh import commands, messages
from tests.manual.reference.markdown import table
from tests.manual.reference.source import VARIES, calls, modules

FOLDERS = ("controller/core", "controller/games", "controller/runtime", "drivers")


def faults():
    said = _said("Fault", "DeviceFault")
    sent = [each for each in vars(commands).values() if isinstance(each, commands.Command)]
    composed = [messages.self_test_failed(number) for number in range(256)]
    composed += [messages.command_ignored(command.name, commands.TRIES) for command in sent]
    for fault in composed:
        said[fault.code] = [(re.sub(r" \(code \d+\)", "", fault.message), fault.remedy)]
    said["device_lost"] = [("The device's port went away.", "See what the table is [waiting for](#waiting).")]
    rows = [
        (f"`{code}`", where, *_cells(said[code])) for code, where in _sources(codes.FAULTS, "faults").items()
    ]
    return table(("Code", "From", "Message", "Remedy"), rows)


def waits():
    locking = _sources(codes.FAULTS, "faults")
    said = _said("Fault", "DeviceFault")
    rows = [
        (f"`{code}`", *text) for code, texts in sorted(said.items()) if code not in locking for text in texts
    ]
    return table(("Code", "Message", "Remedy"), rows).replace(f"he {VARIES}", "he device")


def link_errors():
    """Most are pairs of a code and a remedy, which a table of system errors leads to."""
    remedies = {code: texts[0][1] for code, texts in _said("LinkError").items()}
    for _, tree in modules("drivers/links"):
        for node in ast.walk(tree):
            match node:
                case ast.Tuple([ast.Constant(str(code)), ast.Constant(str(remedy))]) if "_" in code:
                    remedies[code] = remedy
    return table(("Code", "Remedy"), [(f"`{code}`", remedy) for code, remedy in sorted(remedies.items())])


def notices():
    said = _said("Notice", "notice")
    for call in calls({"odd_parameter"}, "drivers"):
        code, name, _, usual, effect = ((call.texts(position) or [VARIES])[0] for position in range(5))
        said[code] = [(messages.odd_parameter(code, name, VARIES, usual, effect).message, "")]
    rows = [
        (f"`{code}`", where, _cells(said[code])[0])
        for code, where in _sources(codes.NOTICES, "notices").items()
    ]
    return table(("Code", "From", "Message"), rows)


def no_spins():
    return table(
        ("Reason", "Cause and remedy"), [(f"`{code}`", why) for code, why in codes.NO_SPIN_REASONS.items()]
    )


def _said(*functions):
    """Each code's messages, each with its remedy."""
    said = defaultdict(list)
    for call in calls(functions, *FOLDERS):
        for code in call.texts(0):
            if VARIES not in code:
                said[code].append(((call.texts(1) or [VARIES])[0], "".join(call.texts(2))))
    return dict(said)


def _cells(texts):
    return ["<br>".join(dict.fromkeys(column)) for column in zip(*texts, strict=True)]


def _sources(by_driver, attribute):
    """The games or drivers that can give each code."""
    by_game = {game.name: getattr(game, attribute) for game in GAMES.values()}
    found = defaultdict(list)
    for source, listed in ({"table": ()} | by_game | by_driver).items():
        for code in listed:
            found[code].append("every table" if source == "table" else f"`{source}`")
    return {code: ", ".join(sources) for code, sources in found.items()}
