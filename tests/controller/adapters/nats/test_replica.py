"""The replica and the takeover, in this process, between tables on a virtual clock and a real nats-server."""

import asyncio
import contextlib
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

from controller.adapters.nats.broker import BrokerError, connected
from controller.adapters.nats.replica import messages
from controller.adapters.nats.replica.messages import Label, Message, ReplicaError, batches, in_parts
from controller.adapters.nats.replica.sender import ReplicaSender
from controller.adapters.nats.replica.stream import IN_FLIGHT, ReplicaStream, places_in, replica_stream
from controller.core import faults
from controller.core.commands.money import ChangeBets, PlaceBets, RecordToken
from controller.journal.feed import Feed
from controller.journal.reader import no_progress, reading
from controller.journal.records import JournalError, Record, chain
from controller.journal.verify import verify_journal
from controller.tools.data.archive import archive_rounds
from controller.tools.data.backup import back_up
from controller.tools.data.restore import restore_backup
from controller.tools.spare.follower import following
from controller.tools.spare.takeover import Request, take_over
from drivers.errors import UserError
from simulators.live import wait_until
from simulators.setup import write_config
from simulators.virtual import PLATFORM, VirtualTable
from tests.support.network.cables import Cables
from tests.support.network.nats import Server, ask, needs_nats

pytestmark = needs_nats

PAGE = Path(__file__).parents[4] / "docs/reference/floor-messages.md"
STREAM = "TABLESIDE_REPLICA_red-dog-1"


class Studio:
    def __init__(self, folder, server, stack):
        self._folder, self._stack, self.urls = folder, stack, [server.url]
        self.sections = {"nats": {"servers": self.urls, "replica": "sync"}}

    def config(self, name, **sections):
        config = write_config(self._folder / name, "red_dog", self.sections, sections)
        config.table.state_dir.mkdir(exist_ok=True)
        return config

    def table(self, name):
        return self._stack.enter_context(VirtualTable(self._folder / name, "red_dog", **self.sections))

    def played(self, name="old", hands=2):
        table = self.table(name)
        table.open()
        table.buy_in("a", 100_000)
        return play(table, hands)

    def take_over(self, name="new", **asked):
        config = self.config(name)
        take_over(config, config.nats, Request("a technician", **asked), no_progress)
        return config

    def on_stream(self, work):
        async def run():
            async with replica_stream(self.config("old").nats, "red-dog-1", "test") as stream:
                return await work(stream, places_in(await stream.info()))

        return asyncio.run(run())

    def follow(self, name):
        with following(self.config(name), None, no_progress) as follower:
            self.on_stream(follower.catch_up)
            return follower.copy.head()


@pytest.fixture
def studio(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Studio(tmp_path, stack.enter_context(Server(tmp_path / "nats", "max_payload: 4096")), stack)


def play(table, hands=1):
    for _ in range(hands):
        table.wait_for("betting")
        assert table.bet("a", "ante", 500)["status"] == "accepted"
        table.deal("5S", "6H")
    return table


@contextlib.contextmanager
def sending(table):
    """Each commit goes to the replica for the length of the block, which ends once all have arrived."""
    sender, engine = ReplicaSender(table.config.nats, table.config), table.engine
    sender.start(table.view["journal_id"], engine.published_seq, lambda: None)
    before, engine.on_commit = engine.on_commit, sender.take
    try:
        yield sender
        wait_until(lambda: sender.shut_out or sender.stored == engine.published_seq, "the replica")
        sender.stand_down()
    finally:
        engine.on_commit = before
        sender.stop()


def send(table):
    with sending(table) as sender:
        return sender


def rows(config):
    with reading(config.journal_path) as journal:
        return journal.db.execute("SELECT * FROM events ORDER BY seq").fetchall()


def assert_took_over(new, old):
    *copied, last = rows(new)
    assert copied == rows(old)
    assert json.loads(last[-1])["type"] == "taken_over"
    verify_journal(new.journal_path)


def test_the_past_and_the_present_arrive_byte_for_byte_and_large_records_in_parts(studio):
    old = studio.played()
    with sending(old):
        old.buy_in("Zoë \u2028 \U0001f0a1", 10**6)
        old.wait_for("betting")
        slips = [{"id": f"{n}", "player": "a", "on": "ante", "stake": 500} for n in range(300)]
        old.buy_in("a", 10**6)
        old.do(PlaceBets, PLATFORM, bets=[slip | {"id": slip["id"] * 40} for slip in slips])
    assert max(len(row[-1]) for row in rows(old.config)) > 2 * 4096
    assert_took_over(studio.take_over(), old.config)
    new = studio.table("new")
    assert (new.view["journal_id"], new.view["fault"]["code"]) == (old.view["journal_id"], "restart")
    assert send(new).shut_out is None


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_players_tokens_outlast_only_a_takeover_that_lost_nothing(studio, mode):
    studio.sections["nats"]["replica"] = mode
    old = studio.played(hands=0)
    old.do(RecordToken, PLATFORM, player="a", token_sha256="ab" * 32, seconds=3600)
    send(old)
    new = studio.take_over()
    assert_took_over(new, old.config)
    with reading(new.journal_path) as journal:
        assert bool(journal.token("ab" * 32)) == (mode == "sync")


def test_a_batch_never_ends_inside_a_commit(studio, monkeypatch):
    table, ends = studio.played(hands=0), set()
    table.engine.on_commit = lambda records: ends.add(records[-1].seq)
    start = table.engine.published_seq
    for number in range(3):
        table.wait(0.01)
        table.bet("a", "ante", 500, id=f"first-{number}")
        table.wait(0.01)
        slip = {"id": f"second-{number}", "on": "ante", "stake": 600}
        table.do(ChangeBets, PLATFORM, player="a", withdraw=[f"first-{number}"], bets=[slip])
    monkeypatch.setattr(messages, "BATCH_BYTES", 1)
    found = list(batches(Feed(table.config.journal_path, table.engine.published_seq).follow(start)))
    assert {batch[-1].seq for batch in found} == ends
    assert max(map(len, found)) == 2


def test_the_old_machine_is_shut_out_for_good_and_lists_what_it_alone_holds(studio):
    old = studio.played()
    shared = send(old).stored
    new = studio.take_over()
    play(old)
    assert send(old).shut_out is faults.TAKEN_OVER
    listed = (old.config.table.state_dir / "unreplicated.jsonl").read_text().splitlines()
    assert (
        [json.loads(line)["hash"] for line in listed] == [row[3] for row in rows(old.config)[shared:]] != []
    )
    assert len(rows(new)) == shared + 1
    ask(studio.urls, lambda jetstream: jetstream.delete_stream(STREAM))
    assert send(old).shut_out is faults.TAKEN_OVER


def test_a_stray_and_half_a_batch_count_for_nothing(studio):
    old = studio.played()
    shared = send(old).stored
    before = rows(old.config)
    batch = next(batches(Feed(play(old, 3).config.journal_path, old.engine.published_seq).follow(shared)))

    async def interrupted(stream, places):
        first, second, *_, last = in_parts(batch, await stream.end(places), 200)
        await stream.write(places.stop, *first)
        await stream.take_over("elsewhere/1", 0)  # in the place of the second
        await stream.write(places.stop + 2, replace(last[0], part=1, parts=1), second[1])

    studio.on_stream(interrupted)
    assert send(old).shut_out is faults.TAKEN_OVER
    with pytest.raises(ReplicaError, match=r"elsewhere/1 has taken this table over.*--overrule"):
        studio.take_over()
    assert rows(studio.take_over(overrule=True))[:-1] == before


def test_of_takeovers_at_once_one_wins(studio):
    send(old := studio.played())
    with ThreadPoolExecutor(4) as pool:
        tries = {name: pool.submit(studio.take_over, name) for name in "abcd"}
    (winner,) = (name for name, each in tries.items() if not each.exception())
    assert_took_over(tries[winner].result(), old.config)
    assert all(isinstance(tries[name].exception(), ReplicaError) for name in tries.keys() - {winner})
    assert send(studio.table(winner)).shut_out is None


@pytest.mark.parametrize("step", ["take_over", "takeover"])
def test_a_takeover_that_broke_off_can_be_run_again(studio, monkeypatch, step):
    send(old := studio.played())
    real = getattr(ReplicaStream, step)

    async def and_break(*arguments):
        await real(*arguments)
        raise RuntimeError("the power fails")

    with monkeypatch.context() as broken, pytest.raises(RuntimeError):
        broken.setattr(ReplicaStream, step, and_break)
        studio.take_over()
    assert_took_over(studio.take_over(), old.config)
    with pytest.raises(UserError, match="holds a journal"):
        studio.take_over()


def test_a_takeover_that_cannot_succeed_leaves_the_old_machine_playing(studio):
    old = studio.played()
    with pytest.raises(ReplicaError, match=r"has not run with nats.replica on"):
        studio.take_over()
    send(old)
    config = studio.config("dollars", table={"currency": "USD"})
    with pytest.raises(ReplicaError, match=r"table.currency is 'XXX'"):
        take_over(config, config.nats, Request("a technician"), no_progress)
    assert send(play(old)).shut_out is None


def test_a_replica_that_lacks_some_of_the_past_is_not_taken_over(studio):
    old = studio.played()
    send(old)

    async def begin_again(stream, places):
        end = await stream.end(places)
        label = Label(
            kind="claim", owner=end.owner, journal_id=end.journal_id, begins=places.stop, whole_at=9
        )
        await stream.write(places.stop, label)

    studio.on_stream(begin_again)
    with pytest.raises(ReplicaError, match="only 0 of the 9 records"):
        studio.take_over()
    send(old)
    assert_took_over(studio.take_over(), old.config)


def test_a_forged_payout_is_found_before_anybody_is_shut_out(studio):
    old = studio.played()
    shared = send(old).stored
    *honest, last = next(
        batches(Feed(play(old).config.journal_path, old.engine.published_seq).follow(shared))
    )
    body = last.body.replace(b":500", b":5000").replace(b'"staked":5000', b'"staked":500')
    forged = [*honest, Record(last.event, body, chain(honest[-1].hash, body))]

    async def forge(stream, places):
        for place, message in enumerate(in_parts(forged, await stream.end(places), 3000), places.stop):
            await stream.write(place, *message)

    studio.on_stream(forge)
    with pytest.raises(JournalError, match=rf"does not verify: record {last.seq}: \(round_settled"):
        studio.take_over()
    assert studio.on_stream(lambda stream, _: stream.takeover()) is None


def test_a_warm_copy_reads_only_what_is_new(studio):
    send(old := studio.played())
    assert studio.follow("new") == old.engine.journal.head()
    send(play(old))
    ask(studio.urls, lambda jetstream: jetstream.purge_stream(STREAM, keep=2))
    assert_took_over(studio.take_over(), old.config)


def test_a_backup_stands_in_for_messages_that_have_expired(studio, tmp_path):
    send(old := studio.played())
    send(play(old))
    backup, _ = back_up(old.config, tmp_path)
    send(play(old))
    ask(studio.urls, lambda jetstream: jetstream.purge_stream(STREAM, keep=3))
    with pytest.raises(ReplicaError, match=r"have expired.*--backup"):
        studio.take_over()
    assert_took_over(studio.take_over(backup=backup), old.config)


@pytest.mark.parametrize("hands_lost", [0, 3])
def test_a_restore_keeps_the_replica_and_its_spare_usable(studio, tmp_path, hands_lost):
    old = studio.played()
    backup, _ = back_up(old.config, tmp_path)
    send(play(old, hands_lost))
    studio.follow("warm")
    old.engine.journal.close()
    restore_backup(old.config, backup)
    old.restart()
    assert send(old).shut_out is None
    assert studio.follow("warm") == old.engine.journal.head()
    assert_took_over(studio.take_over("cold"), old.config)


def test_a_lost_stream_is_filled_again_and_the_spare_goes_on(studio):
    send(old := studio.played())
    studio.follow("new")
    with sending(old):
        ask(studio.urls, lambda jetstream: jetstream.delete_stream(STREAM))
        play(old)
    assert_took_over(studio.take_over(), old.config)


def test_no_other_journal_may_write_over_the_replica(studio, tmp_path):
    old = studio.played()
    backup, _ = back_up(old.config, tmp_path)
    send(play(old))
    assert send(studio.played("empty-disk")).shut_out is faults.REPLICA_CONFLICT
    restore_backup(studio.config("mended"), backup)
    assert send(studio.table("mended")).shut_out is faults.REPLICA_CONFLICT
    assert send(old).shut_out is None

    old.engine.journal.close()
    shutil.copy(backup, old.config.journal_path)  # by hand, and so under the same journal_id
    old.restart()
    assert send(old).shut_out is faults.REPLICA_CONFLICT


def test_commits_leave_without_waiting_for_earlier_answers(studio):
    with Cables(studio.urls) as cables:
        studio.sections["nats"]["servers"] = cables.urls
        old = studio.played()
        with sending(old) as sender:
            for _ in range(IN_FLIGHT):  # a new term begins one message at a time
                old.buy_in("a", 1)
                wait_until(lambda: sender.stored == old.engine.published_seq, "the replica")
            cables.cut_answers()
            answered = sender.stored
            for _ in range(3):
                old.buy_in("a", 1)
                wait_until(lambda: last_label(studio).seq == old.engine.published_seq, "the commit")
            assert (sender.stored, sender.report().lag_records) == (answered, 3)
            cables.mend()


def last_label(studio):
    message = ask(studio.urls, lambda jetstream: jetstream.get_last_msg(STREAM, "tableside_replica.>"))
    return Message.parse(message.seq, message.data).label


def test_the_manuals_permissions_are_enough_and_keep_the_floors_users_out(tmp_path):
    def user(name, publish, subscribe):
        rights = json.dumps({"publish": publish, "subscribe": subscribe})
        return f"{{ user: {name}, password: secret, permissions: {rights} }}"

    def named_in(start):
        (row,) = (line for line in PAGE.read_text().splitlines() if line.startswith(start))
        names = re.findall("`(.*?)`", row)
        return [re.sub(r"\bTABLE\b", "red-dog-1", re.sub("STREAM$", STREAM, name)) for name in names]

    *publish, subscribe = named_in("| The replica")
    *floor_publish, floor_subscribe = named_in("| Publishing to the floor")
    users = [user("table", publish, [subscribe]), user("floor", floor_publish, [floor_subscribe])]
    (password := tmp_path / "password").write_text("secret")
    with contextlib.ExitStack() as stack:
        settings = f"authorization {{ users: [{', '.join(users)}] }}"
        studio = Studio(tmp_path, stack.enter_context(Server(tmp_path / "nats", settings)), stack)
        studio.sections["nats"] |= {"user": "table", "password_file": str(password)}
        send(old := studio.played())
        assert_took_over(studio.take_over(), old.config)

        async def read_as_the_floor():
            async with connected(old.config.nats.model_copy(update={"user": "floor"}), "test") as broker:
                await broker.client.request(f"$JS.API.STREAM.MSG.GET.{STREAM}", b'{"seq": 2}', timeout=0.5)

        with pytest.raises(BrokerError, match=r"(?i)permissions violation|no answer"):
            asyncio.run(read_as_the_floor())


def test_archiving_leaves_the_replica_whole(studio, tmp_path):
    old = studio.played(hands=4)
    send(old)
    whole = rows(old.config)
    archive_rounds(old.config.model_copy(update={"nats": None}), 3, tmp_path / "archives")
    assert len(rows(old.config)) < len(whole)
    assert send(play(old)).shut_out is None
    new = studio.take_over()
    assert rows(new)[: len(whole)] == whole
    assert rows(new)[-2] == rows(old.config)[-1]
