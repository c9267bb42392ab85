"""The faults that the table raises at a wheel."""

from drivers.readings import DeviceFault as Fault

NO_LAUNCH = Fault(
    "no_launch",
    "Bets stayed closed for two minutes and no ball was seen: nobody spun it, or the sensors are blind.",
    "See that a croupier is at the table and that a test spin is counted, then resume.",
)
ENDLESS_SPIN = Fault(
    "endless_spin",
    "A spin had no outcome after two minutes, usually because a sensor keeps firing or the launcher jams.",
    "Look at the wheel, clean its sensors and make a test spin, then resume.",
)


def unread_spins(suspects: list[str]) -> Fault:
    cause = f"The likely sensor is {', '.join(suspects)}." if suspects else "No one sensor stands out."
    return Fault(
        "unread_spins",
        f"Three spins running gave no pocket, usually because a sensor is dirty, dead or knocked. {cause}",
        "Clean the sensor, check its wiring, calibrate if it has moved, make a test spin, then resume.",
    )


def misaligned(pockets_clockwise: int) -> Fault:
    count, way = abs(pockets_clockwise), "clockwise" if pockets_clockwise > 0 else "anticlockwise"
    return Fault(
        "misaligned",
        f"Three recent balls lay {count} pocket{'s' * (count != 1)} {way} of the sensors' number, "
        "usually because a sensor was knocked or the head was never calibrated.",
        "Check `roulette.wheel`, close the table, run `tableside calibrate`, make a test spin, then open it.",
    )
