"""The flight recorder on a real disk, and rounds exported from it."""

import errno
import itertools
import os
import threading

import pytest

from controller.adapters.recorder import FlightRecorder, captures_folder
from controller.adapters.recorder import recorder as recorder_module
from controller.adapters.recorder.export import export_round
from controller.adapters.recorder.ring import Ring, ring_files
from controller.cli.data.capture import capture
from controller.config.load import load_config
from controller.tools.replay import replay_capture
from drivers.errors import UserError
from drivers.links.capture import Capture, Event, Traffic
from drivers.links.link import Connected, Disconnected, LinkError, Received
from drivers.shoes.cards import DECK
from tests.support.devices.cammegh import game
from tests.support.devices.shoes import wait_until


class Session:
    """A recorder and its clock, fed as the table loop feeds it."""

    def __init__(self, folder, max_bytes=10**6, config=None):
        self.now = 5000.0
        self.recorder = (
            FlightRecorder.for_table(config, config.recorder, lambda: self.now)
            if config
            else FlightRecorder(folder, "cammegh", max_bytes, clock=lambda: self.now)
        )

    def __enter__(self):
        self.recorder.start()
        return self

    def __exit__(self, *_):
        self.recorder.stop()

    def play(self, number, reads, ended=True):
        self.recorder.mark(number, "opened", self.now)
        for data in reads:
            self.now += 0.5
            self.recorder.record(Received(data, self.now))
        if ended:
            self.recorder.mark(number, "ended", self.now)


def entries(folder) -> list:
    return [entry for path in ring_files(folder) for entry in Capture(path).entries()]


def replayed(folder, number) -> list[str]:
    path = folder / "exported"
    path.write_text(export_round(folder, number).text)
    return [each.get("pocket") or each["reason"] for each in replay_capture(path).outcomes]


def test_everything_is_kept_in_order_and_in_private(tmp_path):
    folder = tmp_path / "captures"
    with Session(folder) as session:
        session.recorder.record(Connected())
        session.recorder.mark(1, "opened", 5002)
        session.recorder.record(Received(b"a", 5001))
        session.recorder.sent(b"b", 5003)
        session.recorder.record(Disconnected(LinkError("port_lost", "Gone.", "Plug it in.")))
    assert entries(folder) == [
        Event(0, "connected"),
        Event(2, "opened", {"round": 1}),
        Traffic(2, "rx", b"a"),
        Traffic(3, "tx", b"b"),
        Event(3, "disconnected", {"code": "port_lost", "message": "Gone."}),
    ]
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [0o700, 0o600]


def test_the_ring_keeps_to_its_size_across_restarts_and_rounds_span_its_files(tmp_path):
    (tmp_path / "notes.txt").write_text("not the recorder's")
    for first in (1, 41):
        with Session(tmp_path, max_bytes=16_000) as session:
            for number in range(first, first + 40):
                session.play(number, game(number, "1", str(number % 37)))
        assert 12_000 < sum(path.stat().st_size for path in ring_files(tmp_path)) <= 16_000
    assert [replayed(tmp_path, number) for number in range(72, 81)] == [[str(n % 37)] for n in range(72, 81)]
    assert (tmp_path / "notes.txt").exists()
    with pytest.raises(UserError, match=r"round 3 is not in the recording. It runs from round \d\d to 80"):
        export_round(tmp_path, 3)


def test_a_round_comes_with_a_minute_of_lead_in(tmp_path):
    with Session(tmp_path, max_bytes=64_000) as session:
        for number in range(1, 21):
            session.play(number, game(number, "1", "2"))
    (tmp_path / "exported").write_text(export_round(tmp_path, 19).text)
    *_, opened, ended = [each for each in Capture(tmp_path / "exported").entries() if isinstance(each, Event)]
    assert (opened, ended) == (Event(60, "opened", {"round": 19}), Event(66, "ended", {"round": 19}))


def test_a_repeated_round_number_gives_the_newest_and_runs_never_join(tmp_path):
    with Session(tmp_path) as session:
        session.play(1, game(1, "", "5"))
        session.play(2, game(2, "5", "6")[:9], ended=False)
    with ring_files(tmp_path)[-1].open("a") as file:
        file.write('{"t": 99, "rx": "2a')
    (tmp_path / "0000000002.jsonl").touch()  # as a power cut leaves it
    with Session(tmp_path) as session:
        session.play(1, game(2, "5", "6")[9:] + game(3, "6", "7"))
    assert (replayed(tmp_path, 1), replayed(tmp_path, 2)) == (["7"], [])
    assert "stops before round 2 ends" in export_round(tmp_path, 2).warnings[0]


def test_a_hung_disk_delays_nobody_and_the_gap_is_marked(tmp_path, monkeypatch):
    hung, released, begin_file = threading.Event(), threading.Event(), Ring.begin_file
    monkeypatch.setattr(recorder_module, "MAX_WAITING", 10)
    monkeypatch.setattr(
        Ring, "begin_file", lambda *args: hung.set() or (released.wait(60) and begin_file(*args))
    )
    with Session(tmp_path) as session:
        session.recorder.mark(1, "opened", session.now)
        assert hung.wait(60)
        for _ in range(25):
            session.recorder.record(Received(b"x", session.now))
        assert session.recorder.dropped == 15
        released.set()
        wait_until(lambda: ring_files(tmp_path) and ring_files(tmp_path)[0].read_text().count("rx") == 10)
        session.recorder.mark(1, "ended", session.now)
    assert replayed(tmp_path, 1) == ["recording_gap"]
    assert "could not keep all" in export_round(tmp_path, 1).warnings[0]


def test_a_full_disk_loses_only_what_did_not_fit(tmp_path, monkeypatch):
    write = Ring.write

    def run_out(ring, data):
        write(ring, data[:7])
        ring.close()
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with Session(tmp_path) as session:
        session.play(1, game(1, "", "5"))
        wait_until(lambda: any("ended" in path.read_text() for path in ring_files(tmp_path)))
        with monkeypatch.context() as patch:
            patch.setattr(Ring, "write", run_out)
            for number in (2, 3):
                session.play(number, game(number, "5", "5"))
                wait_until(lambda number=number: session.recorder.dropped == 14 * (number - 1))
        session.play(4, game(4, "5", "8"))
    assert (replayed(tmp_path, 1), replayed(tmp_path, 4)) == (["5"], ["8"])
    assert len(ring_files(tmp_path)) == 2


def test_recording_goes_on_after_the_files_are_deleted(tmp_path):
    with Session(tmp_path) as session:
        session.play(1, [])
        wait_until(lambda: any("ended" in path.read_text() for path in ring_files(tmp_path)))
        ring_files(tmp_path)[0].unlink()
        session.play(2, game(2, "5", "6"))
    assert replayed(tmp_path, 2) == ["6"]


def test_a_size_of_zero_turns_it_off(tmp_path):
    with Session(tmp_path / "captures", max_bytes=0) as session:
        session.play(1, game(1, "", "5"))
    assert not (tmp_path / "captures").exists()
    with pytest.raises(UserError, match="holds no round yet"):
        export_round(tmp_path / "captures", 1)


def test_an_export_carries_the_card_map_and_overwrites_nothing(tmp_path):
    codes = ("".join(letters) for letters in itertools.product("KLMN", repeat=3))
    cards = dict(zip(codes, DECK, strict=False))
    (tmp_path / "cards.csv").write_text("code,card\n" + "".join(f"{code},{cards[code]}\n" for code in cards))
    (tmp_path / "table.toml").write_text("""
        table = {id = "t", game = "red_dog", currency = "EUR", state_dir = "state"}
        shoe = {driver = "barcode", port = "/dev/secret", card_map = "cards.csv", prefix = "#"}
    """)
    config = load_config(tmp_path / "table.toml")
    with Session(captures_folder(config), config=config) as session:
        session.play(1, [b"#KKL\r\n"])
    exported = tmp_path / "round.jsonl"
    capture(tmp_path / "table.toml", 1, exported)
    with pytest.raises(UserError, match="exists already"):
        capture(tmp_path / "table.toml", 1, exported)
    (tmp_path / "cards.csv").unlink()
    assert [each["card"] for each in replay_capture(exported).outcomes] == ["2S"]
    assert "secret" not in exported.read_text()
    assert exported.stat().st_mode & 0o777 == 0o600
