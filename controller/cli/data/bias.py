"""`tableside bias`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from controller.adapters.wheel_health import read_more
from controller.cli.app import AsJson, OptionalConfigFile
from controller.config.load import load_config
from controller.config.model import Config
from controller.core.commands.base import Reply
from controller.games.roulette.bias.health import WheelHealth
from controller.games.roulette.bias.history import FOLLOWED, WheelHistory
from controller.games.roulette.bias.report import report, staff_details
from controller.games.roulette.bias.results_file import read_results
from controller.games.roulette.wheels import WheelKind
from controller.journal.feed import Feed
from controller.journal.reader import reading
from controller.tools.terminal import printable
from drivers.errors import UserError

FEW_SPINS = 5000


def bias(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A list of winning numbers. Without it, the journal's."),
    ] = None,
    config: OptionalConfigFile = None,
    wheel: Annotated[
        WheelKind | None,
        typer.Option(help="The list's wheel. By default the table's, or double zero if it has a 00."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The heading or number of the list's column that holds the results.")
    ] = None,
    from_round: Annotated[
        int | None, typer.Option(min=1, help="Pass over the journal's earlier rounds, as after a repair.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Test a wheel for bias, and its feed for repeats. Exits 0 with or without an alarm."""
    table = load_config(config, needs_driver=False) if config else None
    if table and not table.wheel:
        raise UserError(f"{config}: plays {table.game.title}, so it has no wheel to test.")
    if file:
        if from_round:
            raise UserError("--from-round is for a journal. Leave it out, or leave out FILE.")
        kind = WheelHistory.of(table.game_settings).health.wheel if table else None
        found = _test_list(file, wheel or kind, column)
    elif table is None:
        raise UserError("name a FILE of winning numbers, or give --config to test a table's journal.")
    elif wheel or column:
        raise UserError("--wheel and --column describe a FILE. A journal needs neither.")
    else:
        found = _test_journal(table, from_round or 0)
    print(json.dumps(found) if as_json else "\n".join(map(printable, _describe(found))))


def _test_list(path: Path, wheel: WheelKind | None, column: str | None) -> Reply:
    results = read_results(path, wheel, column)
    health = WheelHealth(results.wheel)
    for place, pocket in enumerate(results.pockets, 1):
        health.add_result(pocket, place)
    found, notes = report(health, "spin"), list(results.notes)
    if "00" not in results.pockets and any(alarm["pockets"] in (["0"], ["00"]) for alarm in found["alarms"]):
        notes.append("The list has no 00. If the wheel has one, a spreadsheet may have turned it into 0.")
    return {**found, "notes": notes}


def _test_journal(config: Config, first_round: int) -> Reply:
    """Runs the tests on the journal's records, without trusting the service's checkpoint."""
    history = WheelHistory.of(config.game_settings, first_round)
    with reading(config.journal_path) as journal:
        cursor = Feed(config.journal_path, journal.head()[0]).follow(0, FOLLOWED)
    while read_more(history, cursor):
        pass
    return {**report(history.health, "round"), **staff_details(history.health), "notes": []}


def _describe(found: Reply) -> list[str]:
    verdict = "ALARM" if found["alarm"] else "No alarm"
    lines = [f"{verdict} after {found['spins']:,} spins of a {found['wheel'].replace('_', '-')} wheel.", ""]
    lines.append(f"{'Test':<10} {'Evidence':>8}  (100% raises the alarm)")
    for test in found["tests"]:
        lines.append(f"{test['test']:<10} {test['evidence']:>8.0%}  {_state(test)}".rstrip())
    lines.append("")
    lines += [f"Alarm: {alarm['message']}" for alarm in found["alarms"]]
    lines += [f"Feed fault: {fault['message']}" for fault in found["feed_faults"]]
    for direction, counts in found.get("drop_zones", {}).items():
        if any(counts):
            lines.append(
                f"Last station passed, {direction}: " + ", ".join(map("{}: {:,}".format, "012", counts))
            )
    for each in found.get("croupiers", []):
        lines.append(
            f"Croupier {each['croupier']}: {each['no_spins']:,} no spins in {each['throws']:,} throws"
        )
    lines += found["notes"]
    if found["tested"] < FEW_SPINS and not found["alarm"]:
        lines.append(f"With fewer than {FEW_SPINS:,} spins, only a gross bias is sure to show.")
    lines.append(
        f"A fair wheel's chance of ever raising an alarm is at most {found['false_alarm_rate']:.1%}."
    )
    return lines


def _state(test: Reply) -> str:
    if test["alarm"]:
        return f"ALARM since {test['raised_at']:,}"
    if test["raised_at"]:
        return f"the alarm raised at {test['raised_at']:,} has ended"
    return "" if test["observations"] else "nothing to test"
