"""Decodes each spin again from its evidence, with the reader of its day."""

from controller.core.events import Event
from controller.core.round.audit import require
from controller.games.roulette import events
from controller.games.roulette.spin import NoSpin, SpinJudge, ValidSpin, Verdict
from controller.games.roulette.state import NO_SPINS_TO_VOID, RouletteState
from drivers.guard import blaming
from drivers.readings import Evidence, Launched, Reading
from drivers.registry import WHEELS, load_driver
from drivers.settings import WheelSettings


def audit(state: RouletteState, event: Event) -> None:
    dolly = state.settings.dolly
    match event:
        case events.BallLaunched():
            require(state.no_spins < NO_SPINS_TO_VOID, "spins again after the third no spin")
        case events.NoSpinCalled(reason="croupier"):
            require(event.by, "names no croupier")
            seen = state.dropped or state.reading
            require(state.disputed or not seen, "cancels a ball that had left the track, with no dispute")
            require(state.reading is None or event.note, "gives no reason to cancel a pocket that was read")
        case events.NoSpinCalled() | events.PocketUnread():
            verdict = _judge_again(state, event.evidence or {})
            require(isinstance(verdict, NoSpin) and verdict.reason == event.reason, _differs(verdict))
            waits = (
                isinstance(verdict, NoSpin) and verdict.flew_well and state.settings.unread == "supervisor"
            )
            require(waits == isinstance(event, events.PocketUnread), "does not follow the unread setting")
        case events.PocketNamed():
            source = "witness" if isinstance(event, events.Witnessed) else "croupier"
            require(dolly == source and state.named is None, f"was not asked of a {source}")
        case events.PocketRead():
            require(dolly != "auto" or state.disputed, "does not follow the dolly setting")
            require(not event.early or event.pocket == _word(state), "is early, and no second source agrees")
            _expect_spin(
                _judge_again(state, event.evidence, bool(event.early)), event.pocket, event.rotations
            )
        case events.SpinResult() if state.flight:
            _audit_confirmation(state, event)
        case events.SpinResult():
            require(dolly == "auto" and not state.disputed, "does not follow the dolly setting")
            _expect_spin(_judge_again(state, event.evidence or {}), event.result["pocket"], event.rotations)


def _word(state: RouletteState) -> str | None:
    return state.named.pocket if state.named else None


def _audit_confirmation(state: RouletteState, event: events.SpinResult) -> None:
    pocket = event.result["pocket"]
    # Journals that record no drop hold the croupier's word only in the result itself.
    if not state.disputed and (state.dropped or state.settings.dolly == "witness"):
        require(pocket == state.reading == _word(state), "is not what both sources gave")
        return
    require(event.by, "names nobody who placed the dolly")
    require(pocket == state.reading or (state.disputed and event.manual), "is not the pocket that was read")
    require(not state.unread or event.reason, "gives no reason for a pocket that was not read")


def is_doubtful(state: RouletteState, event: Event) -> bool:
    match event:
        case events.PocketRead(pocket=pocket, evidence=evidence):
            pass
        case events.SpinResult(result={"pocket": pocket}, evidence=dict(evidence)):
            pass
        case _:
            return False
    with blaming(evidence["driver"]):
        readings = _driver_of(evidence).second_look(evidence, state.settings.pockets)
    if readings is None:
        return False
    verdict = _verdict(state, readings, early=True)
    return not isinstance(verdict, ValidSpin) or verdict.pocket != pocket


def _judge_again(state: RouletteState, evidence: Evidence, early: bool = False) -> Verdict | None:
    with blaming(evidence["driver"]):
        return _verdict(state, _driver_of(evidence).reread(evidence, state.settings.pockets), early)


def _driver_of(evidence: Evidence) -> type[WheelSettings]:
    load_driver(evidence["driver"])  # says why, if it is not there
    return WHEELS[evidence["driver"]]


def _verdict(state: RouletteState, readings: list[Reading], early: bool) -> Verdict | None:
    judge = SpinJudge(state.settings.min_rotations)
    verdict = next(filter(None, map(judge.read, [Launched(), *readings])), None)
    return verdict or (judge.likely if early else None)


def _expect_spin(verdict: Verdict | None, pocket: str, rotations: int | None) -> None:
    same = isinstance(verdict, ValidSpin) and (verdict.pocket, verdict.rotations) == (pocket, rotations)
    require(same, _differs(verdict))


def _differs(verdict: Verdict | None) -> str:
    if isinstance(verdict, ValidSpin):
        return f"differs from its evidence, which gives {verdict.pocket} after {verdict.rotations} rotations"
    return f"differs from its evidence, which gives {verdict.reason if verdict else 'no verdict'}"
