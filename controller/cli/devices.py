"""`tableside devices`"""

import dataclasses
import json

from controller.cli.app import AsJson
from controller.tools.diagnosis.host import Host
from controller.tools.diagnosis.inventory import candidates


def devices(as_json: AsJson = False) -> None:
    """List the serial ports and USB scanners that are plugged in, with the configuration for each."""
    found = candidates(Host())
    if as_json:
        print(json.dumps([dataclasses.asdict(candidate) for candidate in found]))
    elif found:
        print("\n\n".join(candidate.as_toml() for candidate in found))
    else:
        print("# No serial port or USB scanner is here. Plug one in; `journalctl -k` shows if it was seen.")
