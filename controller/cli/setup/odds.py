"""`tableside odds`."""

import json

from controller.cli.app import AsJson, ConfigFile
from controller.config.load import load_config
from controller.core.money.odds import house_edges


def odds(config: ConfigFile, as_json: AsJson = False) -> None:
    """Print the exact house edge of each kind of bet, from the code that settles."""
    table = load_config(config, needs_driver=False)
    edges = house_edges(table.game.read_rules(table.stored_rules))
    if as_json:
        print(json.dumps({kind: str(edge) for kind, edge in edges.items()}))
        return
    width = max(16, *(len(str(edge)) + 1 for edge in edges.values()))
    for kind, edge in edges.items():
        print(f"{kind:<12}{edge!s:>{width}}{float(edge):>9.3%}")
