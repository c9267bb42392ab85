"""The faults that every table can raise. Games and drivers bring their own."""

from drivers.readings import DeviceFault as Fault
from drivers.readings import Notice

CLOCK_SET_BACK = Notice(
    "clock_set_back",
    "The computer's clock has gone back. Every player's token is ended, so that no expired one works again. "
    "Set the clock right, and have the platform issue new tokens.",
)
RESTART = Fault(
    "restart",
    "The controller restarted with bets on the table, usually after a power cut or a crash.",
    "The stakes have gone back. Find the cause in the log, run `tableside verify`, then resume.",
)
RESTORED = Fault(
    "restored",
    "The journal was restored from a backup, so balances are as they were when it was made.",
    "Close the table, have the platform correct them, and then open it. This fault pays no cash-out.",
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
DRIVER_FAILED = Fault(
    "driver_failed",
    "The device's driver raised an error, or gave a reading that cannot be true.",
    "Send the service's log and the round's capture to the driver's author, then resume.",
)
NOT_RECORDED = Fault(
    "not_recorded",
    "The camera is not being recorded, and video.required lets no round open without it.",
    "Have a technician check the camera and the media server. Play goes on by itself afterwards.",
)
REPLICA_AWAY = Fault(
    "replica_away",
    "The journal's replica is away or behind, and nothing is told until it has caught up.",
    "Check the broker and the network. Play goes on by itself afterwards, or a supervisor may play on now.",
)
TAKEN_OVER = Fault(
    "taken_over",
    "Another machine has taken this table over, so this one has stopped.",
    "Send clients to the other machine. Stop this service, and keep its state folder.",
)
REPLICA_CONFLICT = Fault(
    "replica_conflict",
    "The table's replica holds another journal than this machine does, so this one has stopped. "
    "Usually this journal is new, was restored on another machine, or was copied back by hand.",
    "Stop the service, move its state folder aside, and run `tableside takeover`. The log says more.",
)
