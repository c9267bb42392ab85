"""Adds up several tables' reports, by currency and by croupier."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, TypedDict, cast

from msgspec import Meta

from controller.core.currencies import Currency
from controller.reports.figures import CroupiersPlay, Dates
from drivers.errors import UserError


class Money(TypedDict):
    handle: int
    paid: int
    corrections: int
    hold: int


class Figures(Money):
    """The figures of play that can be added."""

    rounds: int
    void_rounds: int
    theoretical_hold: int
    no_spins: int
    misreads: int


class TableFigures(Figures, Currency, Dates):
    """The part of a table's report that is needed to add it up."""

    table: str
    first_day: str
    last_day: str
    croupiers: list[CroupiersPlay]


class MissingTable(TypedDict):
    table: str
    problem: str


class Sum(Figures, Currency):
    tables: list[str]


class CroupiersSum(Sum):
    croupier: Annotated[str | None, Meta(description="Null while nobody was signed in.")]


class Totals(TypedDict):
    totals: Annotated[dict[str, Money], Meta(description="By currency, or as `EUR/2` if decimals differ.")]
    currencies: Annotated[dict[str, Sum], Meta(description="As `totals`, with every figure and the tables.")]
    croupiers: Annotated[list[CroupiersSum], Meta(description="One for each croupier and currency.")]
    missing: Annotated[list[MissingTable], Meta(description="These are in no figure.")]
    notes: Annotated[list[str], Meta(description="Sentences to show beside the figures.")]


def add_up(reports: Sequence[TableFigures], missing: Sequence[MissingTable] = ()) -> Totals:
    """Raises UserError if a table comes twice, or the reports are of different dates."""
    for table, count in Counter(report["table"] for report in reports).items():
        if count > 1:
            raise UserError(f"{table} is given more than once. Give each table once, with its own table.id.")
    if len({(report["first_day"], report["last_day"]) for report in reports}) > 1:
        raise UserError("The reports are of different days. Ask every table for the same dates.")
    groups = _by_currency(reports)
    return Totals(
        totals={key: cast(Money, _added(group, Money)) for key, group in groups.items()},
        currencies={key: _sum(group, group) for key, group in groups.items()},
        croupiers=[total for group in groups.values() for total in _croupiers(group)],
        missing=list(missing),
        notes=list(_notes(reports, missing)),
    )


def _by_currency(reports: Sequence[TableFigures]) -> dict[str, list[TableFigures]]:
    groups = defaultdict(list)
    for report in reports:
        digits = report["currency_digits"]
        # A table whose decimals are unknown is added to no other.
        groups[report["currency"], report["table"] if digits is None else str(digits)].append(report)
    kinds = Counter(currency for currency, _ in groups)
    return {
        currency if kinds[currency] == 1 else f"{currency}/{decimals}": groups[currency, decimals]
        for currency, decimals in sorted(groups)
    }


def _added(parts: Sequence[Mapping[str, Any]], kind: type) -> dict[str, int]:
    return {name: sum(part[name] for part in parts) for name in kind.__annotations__}


def _sum(reports: Sequence[TableFigures], parts: Sequence[Figures]) -> Sum:
    currency = {"currency": reports[0]["currency"], "currency_digits": reports[0]["currency_digits"]}
    return cast(
        Sum, {"tables": [report["table"] for report in reports], **currency, **_added(parts, Figures)}
    )


def _croupiers(group: Sequence[TableFigures]) -> Iterator[CroupiersSum]:
    worked = defaultdict(list)
    for report in group:
        for play in report["croupiers"]:
            worked[play["croupier"]].append((report, play))
    for croupier in sorted(worked, key=lambda name: (name is None, name)):
        reports, parts = zip(*worked[croupier], strict=True)
        yield {"croupier": croupier, **_sum(reports, parts)}


def _notes(reports: Sequence[TableFigures], missing: Sequence[MissingTable]) -> Iterator[str]:
    if missing:
        yield f"The totals leave out {', '.join(each['table'] for each in missing)}."
    if len({(report["starts_at"], report["ends_at"]) for report in reports}) > 1:
        yield "The tables' gaming days start at different times. Each table is counted over its own."
    if still_open := [report["table"] for report in reports if not report["closed"]]:
        yield f"The last day is not over at {', '.join(still_open)}, so these figures can still change."
    if unknown := [report["table"] for report in reports if report["currency_digits"] is None]:
        yield f"The decimals of {', '.join(unknown)} are unknown, so those amounts are as stored."
