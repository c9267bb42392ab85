"""The table's routes. A command that a game's procedure lists gets its route in `commands.py`."""

from controller.adapters.http.routes import (
    batch,
    commands,
    events,
    log,
    money,
    reports,
    rounds,
    summary,
    table,
    video,
)

TABLE_ROUTES = [
    route
    for module in (commands, money, batch, table, summary, events, rounds, log, reports, video)
    for route in module.routes
]
