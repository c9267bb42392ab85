"""Whether a table may write to its replica, and from which record on."""

from msgspec.structs import replace

from controller.adapters.nats.replica.messages import Label
from controller.adapters.nats.replica.stream import ReplicaStream, places_in
from controller.core import faults
from controller.journal.reader import JournalReader
from drivers.readings import DeviceFault


class ShutOut(Exception):
    """The replica is not this journal's to write. `shared` is the last record that a new owner has too."""

    def __init__(self, fault: DeviceFault, detail: str, shared: int = 0) -> None:
        super().__init__(detail)
        self.fault, self.shared = fault, shared


async def claim(stream: ReplicaStream, journal: JournalReader, ours: Label, last_place: int) -> Label:
    """Opens a new term, which ends whatever an earlier connection left on its way.

    `ours` says who is writing. `last_place` is where this folder last wrote, as far as it knows.
    """
    places = places_in(await stream.info())
    journal_id = ours.journal_id
    end, place = await stream.end(places), places.stop
    afresh = replace(ours, begins=place, whole_at=journal.head()[0])
    if end is None:
        label = afresh
    elif end.owner != ours.owner:
        raise await _foreign(stream, places, end, journal, journal_id, last_place)
    elif end.journal_id == journal_id and _holds(journal, end):
        label = end
    elif end.journal_id != journal_id and _was_restored(journal):
        label = (
            replace(afresh, begins=end.begins, seq=end.seq, hash=end.hash) if _holds(journal, end) else afresh
        )
    else:
        raise ShutOut(
            faults.REPLICA_CONFLICT,
            f"{stream.name} holds {end.seq} records of journal {end.journal_id}, and this journal does not.",
        )
    label = replace(label, kind="claim", term=place, sync=ours.sync, part=1, parts=1)
    await stream.write(place, label)
    return label


def _holds(journal: JournalReader, end: Label) -> bool:
    return not end.seq or journal.hash_at(end.seq) == end.hash


def _was_restored(journal: JournalReader) -> bool:
    return next(journal.restore_generations()).first > 1


async def _foreign(
    stream: ReplicaStream, places: range, end: Label, journal: JournalReader, journal_id: str, last_place: int
) -> ShutOut:
    takeover = await stream.takeover(after=last_place)
    then = takeover and await stream.end(range(places.start, takeover.place))
    if then and then.journal_id == journal_id:
        shared = then.seq if _holds(journal, then) else 0
        return ShutOut(faults.TAKEN_OVER, f"{end.owner} has the table now.", shared)
    if end.journal_id == journal_id:
        return ShutOut(faults.TAKEN_OVER, f"{end.owner} has the table now.")
    return ShutOut(faults.REPLICA_CONFLICT, f"{stream.name} belongs to {end.owner}.")
