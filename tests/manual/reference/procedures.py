"""Each game's state diagram and phases, from the procedure that governs its table."""

from controller.core.round.machine import Allow
from controller.games import GAMES
from tests.manual.reference.markdown import names, sections, table


def procedures():
    return sections(
        {
            game.title[0].upper() + game.title[1:]: f"{_diagram(game.procedure)}\n\n{_phases(game.procedure)}"
            for game in GAMES.values()
        }
    )


def _diagram(procedure):
    arrows = [
        f"    {source} --> {step.target}: {step.event.tag()}"
        for source, steps in procedure.steps.items()
        for step in steps.values()
        if step.target not in (None, source)
    ]
    return "\n".join(["```mermaid", "stateDiagram-v2", "    [*] --> closed", *arrows, "```"])


def _phases(procedure):
    rows = [
        (f"`{phase}`", rules.explanation, _calls(rules.allows)) for phase, rules in procedure.phases.items()
    ]
    return table(
        ("Phase", "What a refused caller is told", "Calls"), [*rows, ("any", "", _calls(procedure.always))]
    )


def _calls(allows):
    paths = [each.command.path for each in allows if isinstance(each, Allow)]
    return names(sorted({path.removeprefix("table/") for path in paths if path.startswith("table/")}))
