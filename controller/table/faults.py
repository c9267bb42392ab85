"""The faults that the controller itself raises. Drivers bring their own."""

from drivers.readings import DeviceFault as Fault

RESTART = Fault(
    "restart",
    "The controller restarted with bets on the table, usually after a power cut or a crash.",
    "The stakes have gone back. Find out why it stopped, then resume.",
)
RESTORED = Fault(
    "restored",
    "The journal was restored from a backup, so balances are as they were when it was made.",
    "Reconcile them with the platform's own books, then resume.",
)
SHUTDOWN = Fault(
    "shutdown",
    "The controller was told to stop, and the round did not finish in the minute that it waited.",
    "The stakes have gone back. Resume, and close the table before the next planned stop.",
)
SILENT = Fault(
    "silent",
    "The wheel has not been heard for 5 seconds, usually because it has lost power or its cable is loose.",
    "Check the wheel's power and both ends of its cable, then resume.",
)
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


NO_CARD = Fault(
    "no_card",
    "Bets stayed closed for two minutes and no card was read: nobody dealt, or the scanner is blind.",
    "See that a croupier is at the table and that a test card is read, then resume.",
)
TOO_MANY_COPIES = Fault(
    "too_many_copies",
    "A card came out more often than the shoe holds it: a foreign card, a missed shuffle or a wrong map.",
    "Count the cards or replace them, shuffle, then resume.",
)
TOO_MANY_SCANS = Fault(
    "too_many_scans",
    "Cards kept coming while the hand was held for the croupier to say repeat or twin.",
    "Clear the table, then resume.",
)
DISK_FULL = Fault(
    "disk_full",
    "The disk that holds the journal is full, or below table.min_free_mb.",
    "Free some space, without touching the journal's files, then resume.",
)
JOURNAL_FAILED = Fault(
    "journal_failed",
    "The journal could not be written, usually because the disk is failing or has become read-only.",
    "Read the service's and the kernel's logs, mend the disk, run `tableside verify`, then resume.",
)
INTERNAL_ERROR = Fault(
    "internal_error",
    "The controller met an error of its own and rebuilt the table from the journal.",
    "Keep the service's log for the maintainers, run `tableside verify`, then resume.",
)
