"""`tableside replay`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.app import AsJson, OptionalConfigFile
from controller.config.load import load_config
from controller.games.wheels import colour
from controller.replay import Finding, Replay, replay_capture
from controller.table.spin import NoSpin, ValidSpin
from drivers.links.capture import Event
from drivers.readings import DeviceFault, Misread, Notice, Scanned
from drivers.shoes.cards import card_name

_NO_SPINS = {
    "same_direction": "the ball ran the same way as the rotor",
    "rotor_stopped": "the rotor was not turning",
    "ball_lost": "the ball left the wheel or never settled",
    "unreadable": "the pocket could not be read beyond doubt",
}


def replay(
    capture: Annotated[Path, typer.Argument(help="A capture file.", metavar="CAPTURE")],
    config: OptionalConfigFile = None,
    as_json: AsJson = False,
) -> None:
    """Judge a capture as the live table would, and say why each spin stood or did not."""
    judged = replay_capture(capture, load_config(config) if config else None)
    if as_json:
        for outcome in judged.outcomes:
            print(json.dumps(outcome))
        return
    for t, finding in judged.findings:
        print(f"{t:9.1f} s  {_printable(_explain(finding, judged.setup.roulette.min_rotations))}")
    print(_summary(judged))


def _explain(finding: Finding, needed: int) -> str:
    match finding:
        case ValidSpin(pocket, rotations):
            flight = (
                "The wheel vouches for the rotations and counts none"
                if rotations is None
                else f"The ball made {_count(rotations, 'rotation')} against the rotor, where {needed} are "
                "needed, and came to rest"
            )
            return f"Result: {pocket} {colour(pocket)}. {flight}{_note(finding)}."
        case NoSpin("too_few_rotations", int(rotations)):
            return f"No spin: the ball made {_count(rotations, 'whole rotation')}, where {needed} are needed."
        case NoSpin(reason):
            return f"No spin: {_NO_SPINS.get(reason, reason)}{_note(finding)}."
        case Scanned(card, resent):
            return f"Card: {card}, the {card_name(card)}{', sent again by the scanner' if resent else ''}."
        case Misread(text):
            return f'Misread: "{text}" was not taken for a card.'
        case DeviceFault(code, message, remedy):
            return f"Fault ({code}): {message} {remedy}".rstrip()
        case Notice(code, message):
            return f"Notice ({code}): {message}"
        case Event(_, name, details):
            return f"Round {details.get('round')} {name}."


def _note(verdict: ValidSpin | NoSpin) -> str:
    return f" ({verdict.evidence['note']})" if "note" in verdict.evidence else ""


def _summary(judged: Replay) -> str:
    counts = Counter(str(outcome["outcome"]).replace("_", " ") for outcome in judged.outcomes)
    if not counts:
        return "No spin ended and no card was read in this capture."
    return "In all: " + ", ".join(_count(count, name) for name, count in counts.items()) + "."


def _count(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def _printable(text: str) -> str:
    """A capture's text must not drive the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
