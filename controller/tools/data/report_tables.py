"""A report, or the totals of several, as tables for a person to read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from controller.core.currencies import Currency
from controller.reports.figures import Report
from controller.reports.totals import Figures, Totals
from controller.tools.terminal import printable

Money = Callable[[int], str]

_PLAY = ("Rounds", "Void", "Handle", "Paid", "Corrections", "Hold", "Theoretical")


def tables(report: Report) -> Iterator[RenderableType]:
    money, one_day = _money_in(report), len(report["days"]) == 1
    yield Text(f"{report['table']}, {_days(report)}, in {report['currency']}", style="bold")
    yield Text(f"A gaming day starts at {report['day_starts']}, {report['timezone']}.")
    if report["currency_digits"] is None:
        note = "Amounts are as stored, with no decimal point. Set table.currency_digits, and start the table."
        yield Text(note, style="yellow")
    if not report["closed"]:
        yield Text(f"{report['last_day']} is not over, so these figures can still change.", style="yellow")
        yield Text(f"They are as of {report['as_of'].replace('T', ' ')}.", style="yellow")
    yield _summary(report, money)
    if not one_day:
        rows = (
            (day["day"], *_play(day, money), money(day["closing_balances"]), str(day["minutes_out_of_play"]))
            for day in report["days"]
        )
        yield _table("By day", ("Day", *_PLAY, "Closing", "Minutes out"), rows)
    croupiers = (
        (
            each["croupier"] or "(nobody)",
            *_play(each, money),
            *(str(figure) for figure in (each["rounds_an_hour"] or "", each["no_spins"], each["misreads"])),
        )
        for each in report["croupiers"]
    )
    yield _table("By croupier", ("Croupier", *_PLAY, "An hour", "No spins", "Misreads"), croupiers)
    exceptions = (
        (
            each["local_time"].replace("T", " "),
            each["kind"].replace("_", " "),
            each["by"] or "",
            each["reason"] or "",
            each["detail"],
            str(each["round"] or ""),
            "" if each["amount"] is None else money(each["amount"]),
        )
        for each in report["exceptions"]
    )
    yield _table("Exceptions", ("When", "Kind", "Who", "Why", "What", "Round", "To players"), exceptions, 5)
    yield Text(f"\nhead {report['head']}")


def floor_tables(reports: Sequence[Report], totals: Totals) -> Iterator[RenderableType]:
    """Each currency has tables of its own, so that no column mixes two."""
    for each in totals["missing"]:
        yield Text(printable(f"{each['table']} is MISSING: {each['problem']}"), style="bold red")
    yield from (Text(printable(note), style="yellow") for note in totals["notes"])
    for key, group in totals["currencies"].items():
        money, names = _money_in(group), set(group["tables"])
        yield Text(f"\n{_days(reports[0])}, in {key}", style="bold")
        rows = [
            (
                each["table"],
                f"{each['day_starts']} {each['timezone']}",
                *_play(each, money),
                f"{len(each['exceptions']):,}",
            )
            for each in reports
            if each["table"] in names
        ]
        rows.append(("Total (incomplete)" if totals["missing"] else "Total", "", *_play(group, money)))
        yield _table("By table", ("Table", "Day starts", *_PLAY, "Exceptions"), rows, 2)
        croupiers = (
            (
                each["croupier"] or "(nobody)",
                *_play(each, money),
                str(each["no_spins"]),
                str(each["misreads"]),
            )
            for each in totals["croupiers"]
            if each["tables"][0] in names
        )
        yield _table("By croupier", ("Croupier", *_PLAY, "No spins", "Misreads"), croupiers)


def _money_in(currency: Currency) -> Money:
    digits = currency["currency_digits"] or 0
    return lambda amount: f"{Decimal(f'{amount}e-{digits}'):,}"


def _days(report: Report) -> str:
    first, last = report["first_day"], report["last_day"]
    return first if first == last else f"{first} to {last}"


def _summary(report: Report, money: Money) -> Table:
    def with_share(amount: int) -> tuple[str, str]:
        return money(amount), f"{amount / report['handle']:.2%} of the handle" if report["handle"] else ""

    out_of_play = f"{report['minutes_in_fault']} in faults, {report['minutes_waiting']} waiting"
    table = Table(box=None, show_header=False, pad_edge=False)
    for side in ("left", "right", "left"):
        table.add_column(justify=side)
    for row in (
        (),
        ("Rounds", f"{report['rounds']:,}", f"and {report['void_rounds']:,} void"),
        ("Handle", money(report["handle"])),
        ("Paid", money(report["paid"])),
        ("Corrections", money(report["corrections"])),
        ("Hold", *with_share(report["hold"])),
        ("Theoretical hold", *with_share(report["theoretical_hold"])),
        (),
        ("Opening balances", money(report["opening_balances"])),
        ("+ Money in", money(report["money_in"])),
        ("- Money out", money(report["money_out"])),
        ("- Hold", money(report["hold"])),
        ("= Closing balances", money(report["closing_balances"])),
        ("Stakes in prison", money(report["in_prison"])),
        ("Debts", money(report["debts"])),
        (),
        ("Minutes in play", f"{report['minutes_in_play']:,}"),
        ("Minutes out of play", f"{report['minutes_out_of_play']:,}", out_of_play),
        ("Minutes closed", f"{report['minutes_closed']:,}"),
    ):
        table.add_row(*row)
    return table


def _play(play: Figures, money: Money) -> tuple[str, ...]:
    amounts = (play["handle"], play["paid"], play["corrections"], play["hold"], play["theoretical_hold"])
    return (f"{play['rounds']:,}", f"{play['void_rounds']:,}", *map(money, amounts))


def _table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1
) -> RenderableType:
    """The first so many columns hold `words`. A narrow terminal folds a figure, and never cuts it."""
    table = Table(title=f"\n{title}", title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    table.pad_edge = table.show_edge = False
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="left" if place < words else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table if table.rows else Text(f"\n{title}: none.")
