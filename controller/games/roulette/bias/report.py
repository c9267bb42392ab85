"""Says what the tests have found, for the command, the API and the metrics alike."""

from typing import Literal, TypedDict

from controller.core.commands.base import Reply
from controller.games.roulette.bias import designs
from controller.games.roulette.bias.evidence import Design, Evidence
from controller.games.roulette.bias.feed import Repeat
from controller.games.roulette.bias.health import Croupier, WheelHealth
from controller.games.roulette.bias.runs import Runs
from controller.games.roulette.wheels import POCKETS
from drivers.health import DeviceHealth

Unit = Literal["spin", "round"]

RECENT_ROUNDS = 2000  # how long a run, a repeated block or a croupier who has left keeps an alert up

_REMEDIES = {
    "pockets": "Inspect its frets and pad, and those beside it.",
    "sectors": "Check the rotor for warp, play and loose frets.",
    "order": "Have the croupiers vary the speed of ball and rotor.",
    "drop_zone": "Level the wheel, and inspect the ball track and the rim sensors.",
    "no_spins": "Watch a few throws, and see the reasons in the journal.",
    "runs": "Close the table, and inspect that pocket, the ball and the sensors.",
}


class WheelAlarm(TypedDict):
    test: str
    message: str
    pockets: list[str]


class FeedFault(TypedDict):
    message: str
    first: int
    length: int
    recent: bool


class WheelTest(TypedDict):
    test: str
    alarm: bool
    evidence: float
    observations: int
    raised_at: int | None


class PocketCount(TypedDict):
    pocket: str
    count: int
    expected: float


class Report(TypedDict):
    spins: int
    alarm: bool
    alarms: list[WheelAlarm]
    feed_faults: list[FeedFault]
    wheel: str
    tested: int
    false_alarm_rate: float
    tests: list[WheelTest]
    pockets: list[PocketCount]


class LiveReport(Report):
    catching_up: bool


class WheelReport(LiveReport):
    parts: DeviceHealth


def report(health: WheelHealth, unit: Unit) -> Report:
    """The tests' findings, with no ball timing. The unit "round" adds the tests that need a journal."""
    numbers, wheel = health.numbers(), health.wheel
    findings = [
        _finding("pockets", numbers.pockets, designs.pockets(wheel)),
        _finding("sectors", numbers.sectors, designs.sectors(wheel)),
        _finding("order", numbers.order, designs.order(wheel)),
    ]
    if unit == "round":
        findings += [_finding("drop_zone", health.drop_zone, designs.drop_zone()), _no_spins(health)]
    findings.append(_runs(numbers.runs, health, unit))
    alarms = [alarm for _, raised in findings for alarm in raised]
    tested = sum(numbers.counts.values())
    expected = round(tested / len(POCKETS[wheel]), 2)
    return {
        "spins": health.spins,
        "alarm": bool(alarms),
        "alarms": alarms,
        "feed_faults": [_feed_fault(repeat, unit, health.place) for repeat in health.feed.repeats],
        "wheel": wheel,
        "tested": tested,
        "false_alarm_rate": designs.FALSE_ALARM_RATE,
        "tests": [test for test, _ in findings],
        "pockets": [
            {"pocket": pocket, "count": numbers.counts.get(pocket, 0), "expected": expected}
            for pocket in POCKETS[wheel]
        ],
    }


def staff_details(health: WheelHealth) -> Reply:
    """For whoever may read the journal itself."""
    return {
        "drop_zones": {
            "clockwise": health.drops[: designs.STATIONS],
            "anticlockwise": health.drops[designs.STATIONS :],
        },
        "croupiers": [
            {"croupier": name, "throws": each.evidence.seen, "no_spins": each.no_spins}
            for name, each in sorted(health.croupiers.items())
        ],
    }


def _finding(test: str, evidence: Evidence, design: Design) -> tuple[WheelTest, list[WheelAlarm]]:
    summary: WheelTest = {
        "test": test,
        "alarm": evidence.alarm,
        "evidence": round(evidence.strength(design), 3),
        "observations": evidence.seen,
        "raised_at": evidence.raised_at,
    }
    if not evidence.alarm:
        return summary, []
    suspicion = evidence.likeliest(design)
    message = f"{suspicion.message} {_REMEDIES[test]}"
    return summary, [{"test": test, "message": message, "pockets": list(suspicion.pockets)}]


def _no_spins(health: WheelHealth) -> tuple[WheelTest, list[WheelAlarm]]:
    design = designs.no_spins()
    present = {
        name: each
        for name, each in health.croupiers.items()
        if each.last_round > health.place - RECENT_ROUNDS
    }
    worst = max(
        present.values(),
        key=lambda each: (each.evidence.alarm, sum(each.evidence.wealth)),
        default=Croupier(),
    )
    summary, _ = _finding("no_spins", worst.evidence, design)
    summary["observations"] = sum(each.evidence.seen for each in health.croupiers.values())
    alarms: list[WheelAlarm] = [
        {
            "test": "no_spins",
            "message": f"Croupier {name} {each.evidence.likeliest(design).message}: "
            f"{each.no_spins:,} in {each.evidence.seen:,} throws. {_REMEDIES['no_spins']}",
            "pockets": [],
        }
        for name, each in present.items()
        if each.evidence.alarm
    ]
    return summary, alarms


def _runs(runs: Runs, health: WheelHealth, unit: Unit) -> tuple[WheelTest, list[WheelAlarm]]:
    run, pockets = runs.too_long, POCKETS[health.wheel]
    alarms: list[WheelAlarm] = []
    if run and run.last > health.place - RECENT_ROUNDS:
        message = (
            f"Pocket {pockets[run.index]} came {run.length:,} times running, "
            f"in {unit}s {run.first:,} to {run.last:,}. {_REMEDIES['runs']}"
        )
        alarms.append({"test": "runs", "message": message, "pockets": [pockets[run.index]]})
    summary: WheelTest = {
        "test": "runs",
        "alarm": bool(alarms),
        "evidence": round(max(runs.strength(len(pockets)), float(bool(alarms))), 3),
        "observations": runs.seen,
        "raised_at": run.raised_at if run else None,
    }
    return summary, alarms


def _feed_fault(repeat: Repeat, unit: Unit, now: int) -> FeedFault:
    message = (
        f"The {repeat.length:,} results of {unit}s {repeat.first:,} to {repeat.last:,} repeat those "
        f"{repeat.lag:,} earlier. That is a fault of the feed, not of the wheel, and the copy is not tested."
    )
    return {
        "message": message,
        "first": repeat.first,
        "length": repeat.length,
        "recent": repeat.last > now - RECENT_ROUNDS,
    }
