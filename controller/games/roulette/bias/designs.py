"""What each test suspects, and its share of the false-alarm rate."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from controller.games.roulette.bias.evidence import Design, Suspicion
from controller.games.roulette.wheels import POCKETS, WheelKind, colour

RATES = {
    "pockets": 0.002,
    "sectors": 0.0015,
    "order": 0.0005,
    "drop_zone": 0.0005,
    "no_spins": 0.0004,
    "runs": 0.0001,
}
FALSE_ALARM_RATE = round(sum(RATES.values()), 6)

# Pockets in a row, and how many times their fair share they get. What lies between is caught nearly as fast.
_POCKET_FACTORS = (0.5, 1.25, 1.8, 3.0)
_SECTORS = ((3, 1.5), (9, 1.12), (9, 1.3), (18, 1.1))
_STEPS = ((1, 2.0), (5, 1.5), (11, 1.15))
_MIRRORED_STEPS = ((1, 2.0), (5, 1.4))  # the same throw, with the direction reversed at every spin

# No real wheel is perfectly level and no croupier is perfect, so these two tests allow for some of it.
DROP_SHARE_ALLOWED = 0.45
NO_SPIN_SHARE_ALLOWED = 0.05
MAX_CROUPIERS = 500

STATIONS = 3
_ZERO, _SAME_COLOUR, _OTHER_COLOUR = _COLOUR_CHANGES = range(3)

Bet = tuple[Suspicion, Sequence[float]]  # with its likelihood ratio for each outcome


@cache
def pockets(wheel: WheelKind) -> Design:
    size = len(POCKETS[wheel])
    bets = [
        (
            Suspicion(f"Pocket {pocket} comes too {'often' if factor > 1 else 'seldom'}.", (pocket,)),
            _favouring({index}, size, factor),
        )
        for index, pocket in enumerate(POCKETS[wheel])
        for factor in _POCKET_FACTORS
    ]
    return _design(RATES["pockets"], bets)


@cache
def sectors(wheel: WheelKind) -> Design:
    size, bets = len(POCKETS[wheel]), []
    for width, factor in _SECTORS:
        for arc in _arcs(size, width):
            names = tuple(POCKETS[wheel][index] for index in arc)
            message = f"The {width} pockets clockwise from {names[0]} to {names[-1]} come too often."
            bets.append((Suspicion(message, names), _favouring(arc, size, factor)))
    return _design(RATES["sectors"], bets)


@cache
def order(wheel: WheelKind) -> Design:
    """On a fair wheel the step from one result to the next is as random as the result."""
    size = len(POCKETS[wheel])
    bets = [
        (Suspicion(message), [ratio for ratio in _favouring(steps, size, factor) for _ in _COLOUR_CHANGES])
        for message, steps, factor in _step_suspicions(size)
    ]
    for word, chance in (("often", 0.55), ("seldom", 0.45)):
        ratios = {_ZERO: 1.0, _SAME_COLOUR: 2 * chance, _OTHER_COLOUR: 2 * (1 - chance)}
        by_outcome = [ratios[change] for change in _COLOUR_CHANGES] * size
        bets.append((Suspicion(f"A colour follows itself too {word}."), by_outcome))
    return _design(RATES["order"], bets)


def order_outcome(wheel: WheelKind, previous: int, index: int) -> int:
    names = POCKETS[wheel]
    colours = {colour(names[previous]), colour(names[index])}
    change = _ZERO if "green" in colours else _SAME_COLOUR if len(colours) == 1 else _OTHER_COLOUR
    return (index - previous) % len(names) * len(_COLOUR_CHANGES) + change


def _step_suspicions(size: int) -> Iterator[tuple[str, Collection[int], float]]:
    yield "A number follows itself too often.", {0}, 4.0
    yield "A number follows itself too seldom.", {0}, 0.3
    message = "The ball too often lands about {} pockets {} the number before."
    for width, factor in _STEPS:
        for arc in _arcs(size, width):
            yield message.format(arc[width // 2], "clockwise from"), arc, factor
    for width, factor in _MIRRORED_STEPS:
        for arc in _arcs(size, width):
            if 0 < arc[width // 2] < size / 2:
                both_ways = {*arc, *(-step % size for step in arc)}
                yield message.format(arc[width // 2], "to either side of"), both_ways, factor


@cache
def drop_zone() -> Design:
    """An outcome is the last station passed, plus 3 if the ball ran anticlockwise."""
    # Where the ball drops would help to predict it, so the message does not say.
    suspicion = Suspicion("The ball too often leaves the track in the same third of the rim.")
    bets = []
    for favoured in range(2 * STATIONS):
        for chance in (0.55, 0.75):
            hit, miss = _ratios(DROP_SHARE_ALLOWED, chance)
            ratios = [
                hit if outcome == favoured else miss if outcome // STATIONS == favoured // STATIONS else 1.0
                for outcome in range(2 * STATIONS)
            ]
            bets.append((suspicion, ratios))
    return _design(RATES["drop_zone"], bets)


@cache
def no_spins() -> Design:
    """The test of one croupier's rate of no spins. The outcome is 1 for a no spin."""
    suspicion = Suspicion("has too many no spins")
    bets = [(suspicion, _ratios(NO_SPIN_SHARE_ALLOWED, chance)[::-1]) for chance in (0.1, 0.2, 0.4)]
    return _design(RATES["no_spins"] / MAX_CROUPIERS, bets)


def _arcs(size: int, width: int) -> list[list[int]]:
    return [[(first + step) % size for step in range(width)] for first in range(size)]


def _favouring(outcomes: Collection[int], size: int, factor: float) -> list[float]:
    fair = len(outcomes) / size
    hit, miss = _ratios(fair, fair * factor)
    return [hit if outcome in outcomes else miss for outcome in range(size)]


def _ratios(fair: float, suspected: float) -> tuple[float, float]:
    return suspected / fair, (1 - suspected) / (1 - fair)


def _design(rate: float, bets: Sequence[Bet]) -> Design:
    by_outcome = zip(*(ratios for _, ratios in bets), strict=True)
    return Design(rate, [suspicion for suspicion, _ in bets], list(map(list, by_outcome)))
