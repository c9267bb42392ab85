"""`tableside enrol`: makes a card map by scanning a deck."""

import contextlib
import json
import os
import re
import select
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.app import ConfigFile
from controller.config.load import parse_config, read_config_text
from drivers.errors import ConfigError, UserError
from drivers.links.link import Connected, Disconnected
from drivers.links.stale_input import STALE_INPUT, StaleInputFilter
from drivers.readings import Misread, Notice, Reading, Scanned, Send
from drivers.shoes.card_file import load_card_map
from drivers.shoes.cards import DECK, card_name
from drivers.shoes.enrolment import Enrolment, EveryCode
from drivers.shoes.settings import ScannerSettings

POLL_SECONDS = 0.05


def enrol(
    file: Annotated[Path, typer.Argument(help="The CSV file to write, or to check if it exists.")],
    config: ConfigFile,
) -> None:
    """Make a card map by scanning each card of a deck. Stop the table first."""
    scanner = _scanner(config)
    if file.exists():
        _check(file, scanner)
        return
    if not file.absolute().parent.is_dir():
        raise UserError(f"{file}: its folder does not exist.")
    enrolment = Enrolment(file)
    _say("Type u and Enter to undo the last card, or q and Enter to stop and carry on later.")
    with contextlib.suppress(KeyboardInterrupt):
        _collect(enrolment, scanner)
    if enrolment.missing:
        raise UserError(
            f"stopped with {len(enrolment.missing)} cards to go. The rest are kept in {enrolment.draft}: "
            "run the same command to carry on."
        )
    enrolment.finish()
    _say(f"Wrote {file}. Run the same command to check it against the deck. To use it, put this in [shoe]:")
    _say(f"card_map = {json.dumps(str(file.absolute()), ensure_ascii=False)}")


def _scanner(config: Path) -> ScannerSettings:
    # The configuration may already name the map that is about to be made.
    text = re.sub(r"(?m)^[ \t]*card_map[ \t]*=.*$", "", read_config_text(config))
    shoe = parse_config(text, config).shoe
    if not isinstance(shoe, ScannerSettings):
        why = f"a {shoe.driver} shoe names the cards itself" if shoe else "it has no [shoe] section"
        raise ConfigError(f"{config}: there is no scanner to enrol a deck with: {why}.")
    return shoe


def _collect(enrolment: Enrolment, scanner: ScannerSettings) -> None:
    if not enrolment.missing:
        return
    for event in _listen(scanner.model_copy(update={"card_map": EveryCode()})):
        if isinstance(event, Scanned):
            _say(enrolment.add(event.card))
        elif isinstance(event, Misread):
            _say(f"Not taken: that scan failed ({event.text}).")
        elif event == "u":
            _say(enrolment.undo())
        if not (missing := enrolment.missing):
            return
        _say(f"Scan the {card_name(missing[0])} ({len(DECK) - len(missing) + 1} of {len(DECK)}).")


def _check(file: Path, scanner: ScannerSettings) -> None:
    card_map = load_card_map(file)
    _say(f"{file} exists and will not be changed. Type q and Enter to stop.")
    with contextlib.suppress(KeyboardInterrupt):
        for event in _listen(scanner.model_copy(update={"card_map": card_map})):
            if isinstance(event, Scanned):
                _say(f"That is the {card_name(event.card)}.")
            elif isinstance(event, Misread):
                _say(f"That is no card in this map: {event.text}")
            else:
                _say("Scan any card to see its name.")


def _listen(scanner: ScannerSettings) -> Iterator[Connected | Scanned | Misread | str]:
    """Connections that are ready for a scan, scans and typed words, until "q" is typed."""
    link, decoder, woken = scanner.link(), scanner.decoder(), threading.Event()
    stale_filter: StaleInputFilter | None = None
    link.start(woken.set)
    try:
        while "q" not in (typed := _typed_words()):
            yield from typed
            woken.wait(POLL_SECONDS)
            woken.clear()
            now = time.monotonic()
            readings: list[Reading] = []
            for event in link.take():
                if isinstance(event, Connected):
                    decoder, stale_filter = scanner.decoder(), scanner.stale_filter()
                elif isinstance(event, Disconnected):
                    stale_filter = None
                    _say(f"Waiting for the scanner. {event.error}")
                elif stale_filter:
                    stale_filter.discard(event.data)
                else:
                    readings += decoder.feed(event.data, event.at)
            if stale_filter and stale_filter.is_over(now):
                decoder.distrust_resends(now)
                if stale_filter.discarded:
                    _say(STALE_INPUT.message)
                stale_filter = None
                yield Connected()
            for reading in readings + decoder.tick(now):
                if isinstance(reading, Send):
                    link.send(reading.data)
                elif isinstance(reading, Notice):
                    _say(reading.message)
                elif isinstance(reading, Misread) or (isinstance(reading, Scanned) and not reading.resent):
                    yield reading
    finally:
        link.stop()


def _typed_words() -> list[str]:
    if sys.stdin is None or not select.select([sys.stdin], [], [], 0)[0]:
        return []
    return os.read(sys.stdin.fileno(), 1024).decode(errors="replace").lower().split()


def _say(text: str) -> None:
    print(text, flush=True)
