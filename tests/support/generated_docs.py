"""`make docs` redraws the manual's state diagrams and its tables of events from the code's declarations."""

import re
from pathlib import Path

from controller.core.audience import declared_fields
from controller.core.events import COMMON_EVENTS, Event, Visibility
from controller.games import GAMES

DOCS = Path(__file__).parents[2] / "docs"
READERS = {
    Visibility.BY_EVERYONE: "Everyone",
    Visibility.BY_ITS_PLAYER: "Its player",
    Visibility.PER_PLAYER: "In shares",
    Visibility.BY_STAFF: "Staff",
    Visibility.BY_SUPERVISORS: "Supervisors",
}


def diagram(game):
    arrows = [
        f"    {source} --> {step.target}: {step.event.tag()}"
        for source, steps in GAMES[game].procedure.steps.items()
        for step in steps.values()
        if step.target not in (None, source)
    ]
    return "\n".join(["```mermaid", "stateDiagram-v2", "    [*] --> closed", *arrows, "```"])


def first_used_by(game):
    """Card games share most of their events, and the manual lists each once."""
    earlier = list(GAMES.values())[: list(GAMES).index(game)]
    listed = {*COMMON_EVENTS, *(kind for other in earlier for kind in other.procedure.events)}
    return [kind for kind in GAMES[game].procedure.events if kind not in listed]


def events(game):
    envelope = declared_fields(Event)
    rows = ["| Type | Meaning | Sent to every player | Fields, by who sees them |", "|---|---|---|---|"]
    for kind in first_used_by(game) if game in GAMES else COMMON_EVENTS:
        own = [field for field in declared_fields(kind) if field not in envelope]
        groups = {
            reader: [f"`{field.name}`{'' if field.always else '?'}" for field in own if field.seen is seen]
            for seen, reader in READERS.items()
        }
        fields = " ".join(f"{reader}: {', '.join(names)}." for reader, names in groups.items() if names)
        rows.append(f"| `{kind.tag()}` | {kind.__doc__} | {'yes' if kind.public else ''} | {fields} |")
    return "\n".join(rows) if len(rows) > 2 else ""


def redrawn(page):
    """Fills each `<!-- diagram GAME -->` and `<!-- events GAME -->`, up to its `<!-- end -->`."""
    return re.sub(
        r"(<!-- (diagram|events) (\w+) -->\n).*?(<!-- end -->)",
        lambda block: f"{block[1]}{globals()[block[2]](block[3])}\n{block[4]}",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for path in DOCS.rglob("*.md"):
        path.write_text(redrawn(path.read_text()))
