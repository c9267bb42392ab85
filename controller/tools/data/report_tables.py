"""A report as tables for a person to read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from controller.reports.figures import Play, Report
from controller.tools.terminal import printable

Money = Callable[[int], str]

_PLAY = ("Rounds", "Void", "Handle", "Paid", "Corrections", "Hold", "Theoretical")


def tables(report: Report) -> Iterator[RenderableType]:
    digits = report["currency_digits"] or 0

    def money(amount: int) -> str:
        return f"{Decimal(f'{amount}e-{digits}'):,}"

    one_day = len(report["days"]) == 1
    days = report["first_day"] if one_day else f"{report['first_day']} to {report['last_day']}"
    yield Text(f"{report['table']}, {days}, in {report['currency']}", style="bold")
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


def _play(play: Play, money: Money) -> tuple[str, ...]:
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
