"""A journal on disk, a real broker, and the code between them."""

import asyncio
import json
import shutil
import subprocess
import time
import uuid
from contextlib import closing

import pytest
from nats.js.api import StreamConfig

from controller.adapters.nats.bookmark import Bookmark
from controller.adapters.nats.broker import Broker, BrokerError, connected
from controller.adapters.nats.messages import Subjects
from controller.adapters.nats.relay import Diverged, Relay
from controller.cli.data.verify import verify
from controller.core.commands.money import PlaceBets, RecordToken
from controller.core.commands.staff import Close
from controller.core.events import JournalRestored
from controller.journal.feed import Feed
from controller.journal.reader import JournalReader
from controller.journal.records import BadRecord
from controller.journal.schema import copy_whole, open_for_reading
from controller.journal.writer import Journal
from drivers.errors import UserError
from simulators.live import wait_until
from simulators.virtual import PLATFORM, VirtualTable
from tests.support.network.nats import Server, ask, journalled, needs_nats, stored
from tests.support.system.programs import find_program

pytestmark = needs_nats


def open_table(folder, server, game="roulette", **sections):
    table = VirtualTable(folder / "table", game, nats={"servers": [server.url]}, **sections)
    table.open()
    return table


@pytest.fixture
def table(tmp_path, server):
    with open_table(tmp_path, server, table={"id": "pit.1"}) as made:
        yield made


def publish(table, bookmark=None, acks=None, after_locating=None):
    """As a controller that has just started. After `acks` answers, the next one is lost."""
    config = table.config

    async def run(relay, head):
        async with connected(config.nats, "test") as broker:
            await relay.locate(broker)
            if after_locating:
                await after_locating(broker)
            if acks is not None:
                lose_an_answer(broker, acks)
            while relay.published < head:
                await relay.publish(broker)

    with closing(open_for_reading(config.journal_path)) as db:
        journal, subjects = JournalReader(db), Subjects(config.nats, config.table.id)
        follow = Feed(config.journal_path, journal.head()[0]).follow
        relay = Relay(
            config.nats, subjects, journal, follow, table.view["journal_id"], bookmark or Bookmark()
        )
        asyncio.run(run(relay, journal.head()[0]))
    return relay.bookmark


def lose_an_answer(broker: Broker, acks):
    send, left = broker.jetstream.publish, iter(range(acks))

    async def lossy(*arguments, **options):
        answer = await send(*arguments, **options)
        if next(left, None) is None:
            raise TimeoutError
        return answer

    broker.jetstream.publish = lossy


def make_stream(server, **settings):
    config = StreamConfig(name="TABLESIDE", subjects=["tableside.>"], **settings)
    ask([server.url], lambda jetstream: jetstream.add_stream(config))


def copy_journal(table):
    copy = table.config.table.state_dir / f"{uuid.uuid4()}.db"
    copy_whole(table.engine.journal.db, copy)
    return copy


def put_back(table, copy, renew):
    table.engine.journal.close()
    shutil.copy(copy, table.config.journal_path)
    if renew:
        with closing(Journal(table.config.journal_path)) as journal:
            state = journal.load_state()
            ids = {"journal_id": str(uuid.uuid4()), "previous_journal_id": state.journal_id}
            journal.append(JournalRestored(round=state.round, at=table.events[-1]["at"], **ids))
            journal.commit()
    table.restart()


def verify_with_floor(table):
    verify(table.config.table.state_dir.parent / "table.toml", floor=True)


def test_the_stream_has_the_journal_without_its_secrets(tmp_path, server):
    with open_table(tmp_path, server, "red_dog", red_dog={"burn_each_hand": 1}) as table:
        table.buy_in("a", 5000)
        table.bet("a", "ante", 1000)
        table.deal("KD", "2S", "3S")
        publish(table)
    events = stored([server.url])
    assert events == journalled(table.config)
    assert table.events_of("card_burnt")[0]["evidence"] == {"card": "KD"}
    assert [event["payouts"] for event in events if event["type"] == "round_settled"] == [{"a": 1000}]
    for secret in ('"KD"', "evidence", "salt", "digest"):
        assert secret not in json.dumps(events)


def test_neither_timings_nor_token_hashes_leave_the_table(table, server):
    table.do(RecordToken, PLATFORM, player="a", seconds=60, token_sha256="5e" * 32)
    table.spin("17")
    publish(table)
    text = json.dumps(stored([server.url]))
    assert '"token_issued"' in text and '"pocket": "17"' in text
    assert "5e" * 32 not in text and "pulses" not in text
    assert "pulses" in table.events_of("pocket_read")[0]["evidence"]


def test_an_outage_longer_than_the_duplicate_window_gives_no_duplicate(table, server):
    make_stream(server, duplicate_window=0.1)
    table.spin("17")
    with pytest.raises(BrokerError):
        publish(table, acks=3)
    server.kill()
    time.sleep(0.2)
    server.start()
    publish(table)
    assert stored([server.url]) == journalled(table.config)


def test_a_message_that_arrives_late_is_not_stored_twice(table, server):
    make_stream(server, duplicate_window=0.1)
    publish(table)
    table.buy_in("a", 1)

    async def overtake(_):
        await asyncio.to_thread(publish, table)
        await asyncio.sleep(1)  # until the broker has forgotten its id

    with pytest.raises(BrokerError, match="wrong last sequence"):
        publish(table, after_locating=overtake)
    assert stored([server.url]) == journalled(table.config)


def test_a_stream_that_was_deleted_is_filled_again(table, server):
    bookmark = publish(table)
    delete_stream(server)
    publish(table, bookmark)
    assert stored([server.url]) == journalled(table.config)


def stream_info(server):
    return ask([server.url], lambda jetstream: jetstream.stream_info("TABLESIDE"))


def let_everything_expire(server, **changes):
    config = stream_info(server).config.evolve(max_age=0.2, duplicate_window=0.1, **changes)
    ask([server.url], lambda jetstream: jetstream.update_stream(config))
    wait_until(lambda: stream_info(server).state.messages == 0, "the messages to expire")


def restart(server):
    server.process.terminate()
    server.process.wait()
    server.start()


def delete_stream(server):
    ask([server.url], lambda jetstream: jetstream.delete_stream("TABLESIDE"))


@pytest.mark.parametrize("stream", ["made by a table", "made by hand", "with its description replaced"])
def test_records_that_the_stream_let_expire_are_not_sent_again(table, server, tmp_path, stream):
    if stream == "made by hand":
        make_stream(server, description="Ask the pit before you touch this")
    (tmp_path / "bookmark").write_text(publish(table).model_dump_json())
    restart(server)  # some servers report another time of creation after a restart, an update and a restart
    let_everything_expire(server, **({"description": "Ours"} if "replaced" in stream else {}))
    restart(server)
    bookmark = publish(table, Bookmark.load(tmp_path / "bookmark"))
    assert bookmark.stream_mark is not None
    table.buy_in("a", 1)
    publish(table, bookmark)
    assert stream_info(server).state.last_seq == len(journalled(table.config))


@pytest.mark.parametrize("first_by_hand", [False, True])
def test_a_new_stream_that_has_aged_past_the_bookmark_is_filled_again(table, server, tmp_path, first_by_hand):
    if first_by_hand:
        make_stream(server)
    bookmark = publish(table)
    delete_stream(server)
    with open_table(tmp_path / "other", server) as other:
        other.spin("17")
        publish(other)
    let_everything_expire(server)
    before = stream_info(server).state
    assert before.first_seq > bookmark.stream_seq
    publish(table, bookmark)
    assert stream_info(server).state.last_seq == before.last_seq + len(journalled(table.config))


@pytest.mark.parametrize("numbered_from", [None, 1000])
def test_a_stream_that_was_made_anew_by_hand_is_filled_again(table, server, numbered_from):
    if numbered_from and b"v2.9." in subprocess.check_output([find_program("nats-server"), "--version"]):
        pytest.skip("a stream's first number can be chosen from nats-server 2.10 on")
    make_stream(server)
    bookmark = Bookmark.model_validate_json(publish(table).model_dump_json())
    delete_stream(server)
    make_stream(server, first_seq=numbered_from)
    publish(table, bookmark)
    assert stored([server.url]) == journalled(table.config)


def test_the_rights_in_the_manual_are_enough_to_mark_a_stream(tmp_path):
    api = [f"$JS.API.STREAM.{verb}.*" for verb in ("INFO", "MSG.GET", "CREATE")]
    rights = json.dumps({"publish": ["tableside.t.>", "tableside_status.t", *api], "subscribe": ["_INBOX.>"]})
    users = f"authorization {{ users: [{{user: t, password: p, permissions: {rights}}}] }}\nno_auth_user: t"
    with Server(tmp_path / "nats", users) as server, open_table(tmp_path, server, table={"id": "t"}) as table:
        mark = publish(table).stream_mark
        assert mark and stream_info(server).config.description == f"tableside-mark:{mark}"


@pytest.mark.parametrize("acks", [None, 0, 5])
def test_a_record_larger_than_the_broker_takes_goes_in_parts(tmp_path, acks):
    with Server(tmp_path / "nats", "max_payload: 4096") as server, open_table(tmp_path, server) as table:
        players = [f'"\N{GAME DIE}\\ {number}' * 5 for number in range(100)]
        for player in players:
            table.buy_in(player, 1000)
        publish(table)
        slips = [{"id": player, "player": player, "on": "red", "stake": 1000} for player in players]
        table.do(PlaceBets, PLATFORM, bets=slips)
        table.spin("1")
        if acks is not None:
            with pytest.raises(BrokerError):
                publish(table, acks=acks)
        publish(table)
        messages = stored([server.url])
    events, text = [], ""
    for message in messages:
        if message["type"] == "part":
            text += message["text"]
        else:
            events.append(json.loads(text) if message.get("in_parts") else message)
            text = ""
    assert events == journalled(table.config)
    assert [each["type"] for each in messages if each.get("in_parts")] == ["bets_accepted", "round_settled"]


@pytest.mark.parametrize("stream_is", ["ahead", "behind", "empty"])
def test_a_restored_journal_goes_on_under_its_new_id(table, server, capsys, stream_is):
    if stream_is == "behind":
        publish(table)
    table.buy_in("kept", 1)
    backup, kept = copy_journal(table), len(journalled(table.config))
    table.buy_in("lost", 1)
    lost = journalled(table.config)[kept:] if stream_is == "ahead" else []
    if lost:
        publish(table)
    put_back(table, backup, renew=True)
    put_back(table, copy_journal(table), renew=True)
    table.buy_in("new", 1)
    publish(table)
    publish(table)
    events = journalled(table.config)
    assert len({event["journal_id"] for event in events}) == 3
    assert stored([server.url]) == events[:kept] + lost + events[kept:]
    verify_with_floor(table)
    said = capsys.readouterr().out
    assert f"confirms {len(events)} records" in said
    assert ("does not hold: 1 of journal" in said) == bool(lost)


def test_the_stream_exposes_a_journal_that_was_cut_or_rewritten(table, server):
    table.do(Close)
    table.spin("17")
    table.wait_for("closed")
    earlier, seq = copy_journal(table), len(journalled(table.config)) + 1
    table.buy_in("a", 1000)
    publish(table)
    before = stored([server.url])

    put_back(table, earlier, renew=False)
    with pytest.raises(BadRecord, match=f"record {seq}: is missing"):
        verify_with_floor(table)
    table.buy_in("a", 999_999)
    table.buy_in("b", 1)
    verify(table.config.table.state_dir.parent / "table.toml")  # alone, the journal is flawless
    with pytest.raises(BadRecord, match=f"record {seq}: differs"):
        verify_with_floor(table)
    with pytest.raises(Diverged, match=f"record {seq} is not in this journal"):
        publish(table)
    assert stored([server.url]) == before

    put_back(table, copy_journal(table), renew=True)
    publish(table)
    assert [event["type"] for event in stored([server.url])[len(before) :]] == ["journal_restored", "fault"]
    with pytest.raises(BadRecord, match=f"record {seq}: differs"):
        verify_with_floor(table)


def test_a_witness_that_knows_nothing_is_no_pass(table, server):
    with pytest.raises(UserError, match="stream not found"):
        verify_with_floor(table)
    make_stream(server)
    with pytest.raises(UserError, match="has none of this journal's records"):
        verify_with_floor(table)
    server.kill()
    with pytest.raises(UserError, match="no broker can be reached"):
        verify_with_floor(table)
