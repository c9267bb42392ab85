"""A currency's decimals, in new journals and in those of releases that recorded none."""

import csv
import io
import json

import pytest

from controller.journal.verify import verify_journal
from controller.journal.writer import Journal
from drivers.errors import ConfigError
from simulators.virtual import VirtualTable
from tests.support.system.commands import tableside

DAY = ("--day", "2027-01-15")


def play(folder, **settings):
    with VirtualTable(folder, "red_dog", table=settings) as table:
        table.open()
        table.buy_in("ann", 150_000)
        table.bet("ann", "ante", 500)
        table.deal("5S", "6H")
    return table


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Plays a hand into a journal whose rules have no decimals."""

    def make(currency):
        def append(journal, event, append=Journal.append):
            getattr(event, "rules", {}).pop("currency_digits", None)
            append(journal, event)

        with monkeypatch.context() as patch:
            patch.setattr(Journal, "append", append)
            patch.setattr("controller.core.currencies._IN_DOUBT", [])
            return play(tmp_path, currency=currency)

    return make


def output(folder, *words):
    return tableside(*words, "-c", folder / "table.toml").stdout


@pytest.mark.parametrize(
    ("currency", "digits", "shown"),
    [("HUF", 2, "1,500.00"), ("IQD", 3, "150.000"), ("JPY", 0, "150,000"), ("BGN", 2, "1,500.00")],
)
def test_a_new_journal_records_isos_decimals(tmp_path, currency, digits, shown):
    play(tmp_path, currency=currency)
    with VirtualTable(tmp_path, "red_dog", table={"currency": currency}) as table:
        (first,) = table.engine.journal.records_after(0, 1)
        assert first.event.rules["currency_digits"] == table.view["currency_digits"] == digits
        assert table.events_of("configured") == []
    assert shown in output(tmp_path, "report", *DAY).split()


@pytest.mark.parametrize(("digits", "shown"), [(0, "150,000"), (2, "1,500.00")])
def test_the_owner_of_an_older_journal_in_forints_says_once(released, tmp_path, digits, shown):
    table = released("HUF")
    with pytest.raises(ConfigError, match=r"= 0 for 150,000 HUF, or currency_digits = 2 for 1,500\.00 HUF"):
        table.restart()
    assert verify_journal(table.config.journal_path).state.ledger.balance("free", "ann") == 150_000
    assert "as stored" in output(tmp_path, "report", *DAY)

    table.restart(table={"currency_digits": digits})
    (said,) = table.events_of("configured")
    assert said["changes"] == [{"key": "table.currency_digits", "before": None, "after": digits}]
    with pytest.raises(ConfigError, match="fixed for its life"):
        table.restart(table={"currency_digits": 2 - digits})

    with VirtualTable(tmp_path, "red_dog", table={"currency": "HUF"}) as table:
        table.reload(limits={"outside_min": 600})
        assert table.view["currency_digits"] == digits
    verify_journal(table.config.journal_path)
    assert shown in output(tmp_path, "report", *DAY).split()
    assert json.loads(output(tmp_path, "report", *DAY, "--json"))["currency_digits"] == digits
    for command in (("export", "bets"), ("export", "rounds"), ("report", *DAY)):
        row = next(csv.DictReader(io.StringIO(output(tmp_path, *command, "--format", "csv"))))
        assert row["currency_digits"] == str(digits)


def test_an_older_journal_in_euros_asks_nothing_and_cannot_be_rescaled(released):
    table = released("EUR")
    table.restart()
    assert (table.view["currency_digits"], table.events_of("configured")) == (2, [])
    with pytest.raises(ConfigError, match="have 2 decimals"):
        table.restart(table={"currency_digits": 0})
