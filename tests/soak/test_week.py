"""A week at a soaked table, across a change of the clocks. Each day's report must equal the model's books.

Each day has three shifts of stormy play, and the wall clock skips the hours between them. One shift runs
over the start of each gaming day, and one over the moment at which the clocks change.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from contextlib import closing
from datetime import date, datetime, timedelta
from itertools import count

import pytest
from msgspec import UNSET

from controller.core.actors import Actor
from controller.core.commands.staff import SignIn
from controller.core.round.changes import ChangeSource
from controller.journal import writer
from controller.journal.reader import open_reader
from controller.journal.records import JournalError
from controller.journal.verify import verify_journal
from controller.reports.days import GamingDays
from controller.reports.report import make_report
from controller.tools.data.archive import archive_rounds
from simulators.soak import rig as soak_rig
from simulators.soak.house import GAMES, draw_rules
from simulators.soak.session import Session

MALTA = GamingDays("Europe/Malta", "06:00")
CROUPIERS = ("ann", "bo", "cy")
HOUR = 3600
LEAD_SECONDS = 20  # by which a shift begins before the moment that it is to run over
ARCHIVE_ON, ARCHIVE_BEFORE = 5, 3  # days of the week

PLAY = "rounds void_rounds handle paid corrections no_spins misreads".split()
PLAY_BEGINS = ("ball_launched", "card", "card_drawn", "hand_held")
LISTED = {
    "round_void": "void",
    "round_corrected": "correction",
    "fault": "fault",
    "resumed": "resume",
    "configured": "rules",
    "users_changed": "users",
    "hand_entered": "manual_result",
}


def utc(text):
    return datetime.fromisoformat(f"{text}Z").timestamp()


# The first day, the UTC hour at which each of eight days starts in Malta, and when the clocks change.
WEEKS = {
    "spring": (date(2027, 3, 24), [5, 5, 5, 5, 4, 4, 4, 4], utc("2027-03-28T01:00")),
    "autumn": (date(2027, 10, 27), [4, 4, 4, 4, 5, 5, 5, 5], utc("2027-10-31T01:00")),
}


class Accountant:
    """Notes how the model's books move at each record. It takes no amount from a record."""

    def __init__(self, books, starts):
        self.books, self.starts = books, starts
        self.sums = defaultdict(Counter)  # by day and croupier
        self.exceptions, self.standing = defaultdict(list), {}
        self.on_duty, self.dealt_by, self.last_round = None, {}, {}
        self.awaits_play = False  # a round belongs to whoever spins or deals it
        self.latest = self.cash = self.won = 0

    def see(self, event, now):
        books, kind, number = self.books, event["type"], event["round"]
        self.latest = max(self.latest, now)
        day = bisect_right(self.starts, self.latest) - 1
        cash, won = sum(books.cash.values()), sum(books.won.values())
        if kind == "croupier_changed":
            self.on_duty = event["by"]
        elif kind == "round_opened":
            self.last_round[day] = number
        if kind in ("round_opened", "no_spin", *PLAY_BEGINS):
            self.awaits_play = kind not in PLAY_BEGINS
        if self.awaits_play and books.playing:
            self.dealt_by[books.playing.number] = self.on_duty
        dealer, on_duty = self.sums[day, self.dealt_by.get(number)], self.sums[day, self.on_duty]
        stakes = sum(books.finished[number].stakes().values()) if kind == "round_settled" else 0
        dealer.update(rounds=kind == "round_settled", void_rounds=kind == "round_void", handle=stakes)
        dealer["corrections" if kind == "round_corrected" else "paid"] += won - self.won + stakes
        on_duty.update(no_spins=kind == "no_spin", misreads=kind == "misread")
        on_duty.update(money_in=max(0, cash - self.cash), money_out=max(0, self.cash - cash))
        self.cash, self.won = cash, won
        self.standing[day] = {
            "closing_balances": cash + won,
            "in_prison": sum(prisoner.amount for prisoner in books.prison),
            "debts": -sum(min(0, books.free(player)) for player in books.cash),
        }
        if listed := "manual_result" if event.get("manual") else LISTED.get(kind):
            self.exceptions[day].append((event["seq"], listed, event.get("by")))

    def check(self, day, report):
        by_croupier = {name: sums for (its_day, name), sums in self.sums.items() if its_day == day}
        right = {
            name: sum(sums[name] for sums in by_croupier.values())
            for name in (*PLAY, "money_in", "money_out")
        }
        right |= self.standing[day] | {
            "hold": right["handle"] - right["paid"] - right["corrections"],
            "opening_balances": self.standing[day - 1]["closing_balances"] if day else 0,
            "closed": True,
        }
        assert {name: report[name] for name in right} == right
        assert played({each["croupier"]: each for each in report["croupiers"]}) == played(by_croupier)
        assert [(each["seq"], each["kind"], each["by"]) for each in report["exceptions"]] == self.exceptions[
            day
        ]
        if day:  # the journal begins within the first
            minutes = sum(report[f"minutes_{name}"] for name in ("in_play", "out_of_play", "closed"))
            assert minutes == pytest.approx((self.starts[day + 1] - self.starts[day]) / 60, abs=0.2)


def played(by_croupier):
    figures = {croupier: [sums[name] for name in PLAY] for croupier, sums in by_croupier.items()}
    return {croupier: each for croupier, each in figures.items() if any(each)}


class Week(Session):
    def __init__(self, seed, game, season, folder):
        super().__init__(seed, [game], folder)
        self.first_day, hours, self.clocks_change = WEEKS[season]
        self.starts = [utc(f"{self.day(n)}T{hour:02}:00") for n, hour in enumerate(hours)]
        self.accountant = Accountant(self.rig.referee.books, self.starts)
        self.archives = folder / "archives"
        self.archives.mkdir()
        self.reports = []

    def day(self, number):
        return self.first_day + timedelta(days=number)

    def _see(self, event):
        super()._see(event)
        self.accountant.see(event, self.rig.clock.time())

    def _inject(self, fault):
        if fault == "clock_step":
            self.rig.clock.epoch -= self._random.choice([1, 30])
        elif fault != "restore":  # which would rightly take closed days back
            super()._inject(fault)

    def live(self, turns):
        rig = self.rig
        rig.clock.epoch = self.starts[0]
        rig.start(rig.referee.rules)
        for day, end in enumerate(self.starts[1:]):
            night = self.clocks_change if end - 24 * HOUR < self.clocks_change < end else end - 4 * HOUR
            for moment, croupier in zip((end - 12 * HOUR, night, end), CROUPIERS, strict=True):
                self.shift(croupier, moment, turns)
            self.reports.append(self.report(day, day, [self.archives]))
            self.accountant.check(day, self.reports[-1])
            if day == ARCHIVE_ON:
                archive_rounds(rig.config, self.accountant.last_round[ARCHIVE_BEFORE], self.archives)
        rig.kill()

    def shift(self, croupier, moment, turns):
        rig = self.rig
        rig.clock.epoch += moment - LEAD_SECONDS - rig.clock.time()
        rig.ask("sign-in", croupier)
        for turn in count():
            if turn >= turns and rig.clock.time() > moment + 60:
                break
            self._turn(self._draw_fault())
        self._calm()
        self.reload() if croupier == CROUPIERS[0] else self.correct()

    def reload(self):
        """Other limits and timers, and somebody new on the staff."""
        rig, drawn = self.rig, draw_rules(self._random, self.setup, self.rig.referee.rules)
        rig.referee.rules = {**rig.referee.rules, "limits": drawn["limits"], "table": drawn["table"]}
        rig._configure(rig.referee.rules)
        user = {"name": rig.new_id(), "role": "viewer", "token_id": "0"}
        rig.engine.reload(rig.config.stored_rules, [user], ChangeSource("reload", "root", UNSET))
        self._turn()

    def correct(self):
        """A round of today or of yesterday."""
        rig = self.rig
        number = max(1, rig.view["round"] - self._random.randint(1, 12))
        rig.ask("correct", "supervisor", round=number, result=self._croupier.any_result(), reason="video")
        self._turn()

    def report(self, first, last, archives):
        with closing(open_reader(self.rig.config.journal_path, archives)) as journal:
            return make_report(journal, MALTA, self.day(first), self.day(last), self.rig.clock.time())


def live_a_week(monkeypatch, folder, game, season, seed, turns):
    monkeypatch.setattr(writer, "SNAPSHOT_EVERY_BYTES", 15_000)
    monkeypatch.setitem(soak_rig.COMMANDS, "sign-in", SignIn)
    for name in CROUPIERS:
        monkeypatch.setitem(soak_rig.ACTORS, name, Actor(name, "croupier"))
    week = Week(seed, game, season, folder)
    week.live(turns)

    assert [week.report(day, day, [week.archives]) for day in range(7)] == week.reports
    whole = week.report(0, 6, [week.archives])
    assert whole["days"] == [report["days"][0] for report in week.reports]
    assert whole["hold"] == sum(each["hold"] for each in whole["croupiers"])
    assert week.report(6, 6, []) == week.reports[6]
    with pytest.raises(JournalError, match=next(week.archives.iterdir()).name):
        week.report(0, 0, [])
    verify_journal(week.rig.config.journal_path, archive_dirs=[week.archives])

    kinds = {each["kind"] for each in whole["exceptions"]}
    assert kinds >= {"void", "correction", "fault", "resume", "rules", "users"}
    assert {each["croupier"] for each in whole["croupiers"]} >= set(CROUPIERS)
    assert all(day["handle"] for day in whole["days"]) and any(day["corrections"] for day in whole["days"])


@pytest.mark.parametrize(("game", "season", "seed"), [("roulette", "autumn", 0), ("red_dog", "spring", 0)])
def test_a_week(monkeypatch, tmp_path, game, season, seed):
    live_a_week(monkeypatch, tmp_path, game, season, seed, turns=30)


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", range(1, 7))
@pytest.mark.parametrize("game", GAMES)
def test_more_and_busier_weeks(monkeypatch, tmp_path, game, seed):
    live_a_week(monkeypatch, tmp_path, game, ("spring", "autumn")[seed % 2], seed, turns=400)
