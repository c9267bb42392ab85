"""`tableside replay`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.app import AsJson, OptionalConfigFile
from controller.config.load import load_config
from controller.tools.replay import Finding, Replay, replay_capture
from controller.tools.terminal import printable
from drivers.links.capture import Event
from drivers.readings import Burnt, DeviceFault, Misread, Notice, Scanned
from drivers.shoes.cards import card_name


def replay(
    capture: Annotated[Path, typer.Argument(help="A capture file.", metavar="CAPTURE")],
    config: OptionalConfigFile = None,
    as_json: AsJson = False,
    driver: Annotated[
        str | None, typer.Option(metavar="NAME", help="Read it with this driver, whichever it names.")
    ] = None,
) -> None:
    """Judge a capture as the live table would, and say why each spin or hand stood or did not."""
    judged = replay_capture(capture, load_config(config) if config else None, driver)
    if as_json:
        for outcome in judged.outcomes:
            print(json.dumps(outcome))
        return
    for t, finding in judged.findings:
        print(f"{t:9.1f} s  {printable(_explain(finding, judged))}")
    print(_summary(judged))


def _explain(finding: Finding, judged: Replay) -> str:
    match finding:
        case Scanned(card, resent):
            return f"Card: {card}, the {card_name(card)}{', sent again by the scanner' if resent else ''}."
        case Burnt(card):
            return f"Burn: {card or 'a card whose value the shoe withholds'}."
        case Misread(text):
            return f'Misread: "{text}" was not taken for a card.'
        case DeviceFault(code, message, remedy):
            return f"Fault ({code}): {message} {remedy}".rstrip()
        case Notice(code, message):
            return f"Notice ({code}): {message}"
        case Event(_, name, details):
            return f"Round {details.get('round')} {name}."
    return judged.in_words(finding)


def _summary(judged: Replay) -> str:
    counts = Counter(str(outcome["outcome"]).replace("_", " ") for outcome in judged.outcomes)
    if not counts:
        return "No spin ended and no card was read in this capture."
    return (
        "In all: " + ", ".join(f"{count} {name}{'s' * (count != 1)}" for name, count in counts.items()) + "."
    )
