"""The ball's run in the track, and how the rotor turned under it."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, log

from drivers.readings import Direction
from drivers.wheels.sensorhead.track import BALL, Pulse, Track, flawless, follow

SURE_PASSES = 3  # two pulses always fit some pace; a third must agree with it
LAST_STEP_SECONDS = 0.45  # a ball about to drop takes longer than this between stations

# How much faster and slower than its neighbour the first or last step of a smooth run may be, as logs.
_END_FASTER, _END_SLOWER = 0.1, 0.27


def find_run(rim: Sequence[Pulse]) -> Track | None:
    """The ball's last run. One that was caught and thrown again at once does not vouch for the next."""
    run = follow(rim, BALL)
    while run and (later := _later_run(rim, run)):
        run = later
    return _without_doubtful_ends(run) if run else None


def _later_run(rim: Sequence[Pulse], run: Track) -> Track | None:
    end = run.end
    later = follow([pulse for pulse in rim if pulse[0] > end], BALL)
    if later and len(later.passes) >= SURE_PASSES:
        return later
    # The run may have helped itself to some pulses of the next: then the last few tell another story.
    count = SURE_PASSES + 1
    unused = set(rim[-count:]) - {seen[:2] for seen in run.passes[-count:]}
    later = None
    while len(unused) > 1 and count <= len(rim) and (longer := flawless(rim[-count:], BALL)):
        later, count = longer, count + 1
    return later


def is_second_throw(rim: Sequence[Pulse], pause_ends: int) -> bool:
    """True if the pulses from that index on are a run of their own, and no part of the run before."""
    before, after = follow(rim[:pause_ends], BALL), follow(rim[pause_ends:], BALL)
    if not (before and after and min(len(before.passes), len(after.passes)) >= SURE_PASSES):
        return False
    whole = follow(rim, BALL)
    return not (whole and whole.start < before.end and after.start < whole.end)


def _without_doubtful_ends(run: Track) -> Track:
    """Only the end passes can add to the count, and they have a neighbour on one side only.

    So they must keep pace about as well as the rest of the run does.
    """
    passes = run.passes
    changes = [log(later / earlier) for earlier, later in pairwise(run.paces())]
    inner = sorted(map(abs, changes[1:-1]))
    roughness = inner[-2] if len(inner) > 1 else 0.0  # the worst may be a false pulse's doing

    def keeps_pace(first: int) -> bool:
        steps = passes[first + 2].travel - passes[first].travel
        slack = 1.0 if steps == 2 else 0.6
        least, most = -_END_FASTER - 1.5 * roughness, _END_SLOWER + roughness
        return least * slack <= changes[first] <= most * slack

    first, last = 0, len(changes) - 1
    while first <= last and not keeps_pace(first):
        first += 1
    while first <= last and not keeps_pace(last):
        last -= 1
    return Track(run.sign, passes[first : last + 3])


def count_rotations(run: Track, noisy_rim: bool) -> int:
    """A false pulse can fall in order and in pace at either end, so a noisy rim gets no credit for one."""
    passes = run.passes
    doubtful = max(passes[1].travel - passes[0].travel, passes[-1].travel - passes[-2].travel)
    return (run.steps - doubtful * noisy_rim) // 3


def rotor_during(run: Track, rotor: Track | None) -> Direction | None:
    """The rotor's direction if it turned during the run: a push afterwards does not count."""
    if rotor is None or len(rotor.passes) < SURE_PASSES:
        return None
    due = int((run.end - run.start) / rotor.mean_pace)
    if due == 0:
        turned = rotor.start <= run.start + 1.1 * rotor.mean_pace
    else:
        turned = sum(seen.at <= run.end for seen in rotor.passes) >= ceil(due / 2)
    return rotor.direction if turned else None


def lap_seconds(run: Track) -> list[float]:
    """The time of each whole rotation, with a missed pass placed evenly between its neighbours."""
    times = [
        a.at + (b.at - a.at) * step / (b.travel - a.travel)
        for a, b in pairwise(run.passes)
        for step in range(b.travel - a.travel)
    ]
    return [round(later - earlier, 2) for earlier, later in pairwise([*times, run.end][::3])]
