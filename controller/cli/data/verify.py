"""`tableside verify`."""

import re
import time
from contextlib import nullcontext
from typing import Annotated

import typer

from controller.adapters.nats.settings import floor_section
from controller.cli.app import ConfigFile
from controller.cli.data.options import ArchiveDirs, journal_of
from controller.cli.progress import progress_bar
from controller.config.load import load_config
from controller.core.money.ledger import PLAYERS_ACCOUNTS
from controller.journal.clips import FOLDER, check_clips
from controller.journal.verify import Verified, verify_journal
from controller.reports.cache_check import checking_cache
from controller.tools.data.nightly import head_of_last_night, note_verified, noting_failure
from drivers.errors import UserError

Heads = Annotated[
    list[str] | None,
    typer.Option(
        "--head", metavar="SEQ:HASH", help="A head noted earlier, which the journal must still hold."
    ),
]
WithFloor = Annotated[
    bool, typer.Option("--floor", help="Also hold the journal against the hashes on the floor's stream.")
]
Nightly = Annotated[
    bool,
    typer.Option("--nightly", help="Also check the head of the last such run, and tell the table's alerts."),
]


def verify(
    config: ConfigFile,
    head: Heads = None,
    floor: WithFloor = False,
    archive: ArchiveDirs = None,
    nightly: Nightly = False,
) -> None:
    """Check the chain, judge every round again and recompute every payout. Safe beside a running table."""
    table, noted = load_config(config, needs_driver=False), _parse_heads(head or [])
    days = table.gaming_days
    with (
        noting_failure(table) if nightly else nullcontext(),
        checking_cache(
            table.journal_path, archive or (), days, days.day_at(time.time()) if nightly else None
        ),
        progress_bar() as progress,
    ):
        if nightly:
            noted = head_of_last_night(table) | noted
        if floor:
            section = floor_section(table.nats)
            from controller.tools.floor.comparison import verify_against_floor  # nats-py is an extra

            verified, remarks = verify_against_floor(table, section, noted, archive or (), progress)
        else:
            verified, remarks = verify_journal(table.journal_path, noted, archive or (), progress), []
        with journal_of(table, None) as journal:
            remarks = [*remarks, *check_clips(journal, table.table.state_dir / FOLDER, time.time())]
    if nightly:
        note_verified(table, verified)
    state = verified.state
    ledger = state.ledger
    held = sum(sum(ledger.balances[account].values()) for account in PLAYERS_ACCOUNTS)
    print(f"OK: {state.table_id} is sound up to round {state.round}, in {verified.records} records.")
    came_in = "bought in and not cashed out" if state.holds_balances else "staked and not paid back"
    print(
        f"In minor units of {state.house.currency}: {-ledger.balance('cage')} {came_in}"
        f" = {held} held for players + {ledger.balance('house')} won by the house."
    )
    if verified.archives:
        print(_extent(verified))
    for reason, rounds in verified.not_read_again.items():
        first, last = min(rounds), max(rounds)
        which = f"round {first}" if first == last else f"{len(rounds)} rounds from {first} to {last}"
        print(f"The money is checked, but the evidence of {which} was NOT read again: {reason}.")
    if verified.doubtful:
        print(
            f"Worth a look at the video: round {', '.join(map(str, verified.doubtful))}. "
            "The reader of that day gave a pocket which today's reader would not give."
        )
    for remark in remarks:
        print(remark)
    print(f"head {verified.records}:{verified.head}")


def _extent(verified: Verified) -> str:
    archives = verified.archives
    files = f"the archive {archives[0].name}" if len(archives) == 1 else f"{len(archives)} archives"
    if verified.first_checked == 1:
        return f"Checked from record 1, through {files}."
    corrections = ", ".join(map(str, verified.taken_on_trust))
    return (
        f"Checked from record {verified.first_checked}, which opens round {archives[-1].last_round + 1}. "
        f"Earlier records are in {files}: give --archive DIR to check them"
        + (f", and the later corrections of their rounds (record {corrections})." if corrections else ".")
    )


def _parse_heads(heads: list[str]) -> dict[int, str]:
    noted: dict[int, str] = {}
    for head in heads:
        match = re.fullmatch(r"(?:head\s+)?([1-9][0-9]{0,15}):([0-9a-f]{64})", head.strip().lower())
        if match is None:
            raise UserError(
                f"--head {head!r}: write it as `verify` printed it: a number, a colon and 64 hex digits."
            )
        if noted.setdefault(int(match[1]), match[2]) != match[2]:
            raise UserError(f"--head: two different hashes are given for record {match[1]}.")
    return noted
