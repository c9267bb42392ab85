"""The events and who sees their fields, from their declarations."""

from controller.core.audience import declared_fields
from controller.core.events import COMMON_EVENTS, Event, Visibility
from controller.games import GAMES
from tests.manual.reference.markdown import sections, table

READERS = {
    Visibility.BY_EVERYONE: "Everyone",
    Visibility.BY_ITS_PLAYER: "Its player",
    Visibility.PER_PLAYER: "In shares",
    Visibility.BY_STAFF: "Staff",
    Visibility.BY_SUPERVISORS: "Supervisors",
}


def events():
    groups = {"Every table": list(COMMON_EVENTS)}
    for kind in dict.fromkeys(kind for game in GAMES.values() for kind in game.procedure.events):
        if kind not in COMMON_EVENTS:
            games = " and ".join(game.title for game in GAMES.values() if kind in game.procedure.events)
            groups.setdefault(games[0].upper() + games[1:], []).append(kind)
    headings = ("Type", "Meaning", "Public", "Fields, by who sees them")
    return sections({games: table(headings, map(_row, kinds)) for games, kinds in groups.items()})


def _row(kind):
    own = [field for field in declared_fields(kind) if field not in declared_fields(Event)]
    groups = {
        reader: [f"`{field.name}`{'' if field.always else '?'}" for field in own if field.seen is seen]
        for seen, reader in READERS.items()
    }
    fields = " ".join(f"{reader}: {', '.join(names)}." for reader, names in groups.items() if names)
    return f"`{kind.tag()}`", kind.__doc__, "yes" if kind.public else "", fields
