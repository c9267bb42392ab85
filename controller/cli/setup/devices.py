"""`tableside devices`"""

import dataclasses
import json
import sys
from typing import Annotated

import typer

from controller.cli.app import AsJson
from controller.tools.diagnosis.host import Host
from controller.tools.diagnosis.inventory import after_listening, candidates
from controller.tools.terminal import printable
from drivers.errors import DriverUnavailable
from drivers.registry import WHEELS, outside_drivers
from drivers.shoes.angeleye import BAUD


def devices(
    as_json: AsJson = False,
    listen: Annotated[
        int | None,
        typer.Option(min=1, max=600, metavar="SECONDS", help="Listen on free ports for an Angel Eye shoe."),
    ] = None,
    baud: Annotated[int, typer.Option(min=300, max=4_000_000, help="The speed to listen at.")] = BAUD,
) -> None:
    """List the serial ports and USB scanners that are plugged in, with the configuration for each."""
    host = Host()
    found = candidates(host)
    if listen and found:
        print(f"Listening for {listen} s. Switch the shoe off and on, or draw a card.", file=sys.stderr)
        found = after_listening(host, found, baud, listen)
    if as_json:
        print(json.dumps([dataclasses.asdict(candidate) for candidate in found]))
        return
    if found:
        print("\n\n".join(candidate.as_toml() for candidate in found))
    else:
        print("# No serial port or USB scanner is here. Plug one in; `journalctl -k` shows if it was seen.")
    for name in outside_drivers():
        print(f"# {printable(_offer(name))}")


def _offer(name: str) -> str:
    try:
        return f'Also installed: driver = "{name}", under [{"wheel" if name in WHEELS else "shoe"}].'
    except DriverUnavailable as error:
        return f"Not usable: {error}."
