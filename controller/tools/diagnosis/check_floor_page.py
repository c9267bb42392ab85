"""Checks that the tables in `floor.tables` can be reached, and list each other."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from http import HTTPStatus

import aiohttp
import msgspec

from controller.tools.diagnosis.finding import Finding, ok, warn
from controller.tools.diagnosis.installation import Installation

CHECK = "floor page"
ANSWER_SECONDS = 5
MAX_ANSWER_BYTES = 100_000
SAME_LIST = "Give every table the same floor.tables, and restart those that change."


class _Setup(msgspec.Struct):
    """A table's `/floor.json`, which needs no token."""

    id: str
    tables: list[str]


def check_floor_page(installation: Installation) -> Iterator[Finding]:
    ours, table_id = installation.config.floor.tables, installation.config.table.id
    if not ours:
        return
    answers = dict(zip(ours, asyncio.run(_ask_all(ours)), strict=True))
    findings = [answer for answer in answers.values() if isinstance(answer, Finding)]
    setups = {address: answer for address, answer in answers.items() if isinstance(answer, _Setup)}
    ids = Counter(setup.id for setup in setups.values())
    if not findings and table_id not in ids:
        findings.append(warn(CHECK, f"floor.tables leaves out this table, {table_id}", SAME_LIST))
    for address, setup in setups.items():
        if left_out := [each for each in ours if each not in setup.tables]:
            findings.append(warn(CHECK, f"{address} does not list {_some(left_out)}", SAME_LIST))
        if ids[setup.id] > 1:
            remedy = "List each table once, and give each its own table.id."
            findings.append(warn(CHECK, f"{address} is {setup.id}, and so is another address", remedy))
    if unlisted := sorted({each for setup in setups.values() for each in setup.tables} - set(ours)):
        findings.append(warn(CHECK, f"other tables list {_some(unlisted)}, and this one does not", SAME_LIST))
    yield from findings or [ok(CHECK, f"{len(ours)} of {len(ours)} tables answer, and list each other")]


def _some(addresses: list[str]) -> str:
    return addresses[0] + (f" and {len(addresses) - 1} more" if addresses[1:] else "")


async def _ask_all(addresses: list[str]) -> list[_Setup | Finding]:
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(ANSWER_SECONDS)) as session:
        return await asyncio.gather(*(_ask(session, address) for address in addresses))


async def _ask(session: aiohttp.ClientSession, address: str) -> _Setup | Finding:
    try:
        async with session.get(f"{address}/floor.json", allow_redirects=False) as reply:
            if reply.status == HTTPStatus.NOT_FOUND:
                return warn(
                    CHECK, f"{address} has no floor page", "Check the address, or upgrade that table."
                )
            reply.raise_for_status()
            body = b""
            while len(body) < MAX_ANSWER_BYTES and (more := await reply.content.readany()):
                body += more
            return msgspec.json.decode(body, type=_Setup)
    except aiohttp.ClientSSLError:
        remedy = "Browsers must trust it too, or the page shows no answer from that table."
        return warn(CHECK, f"this machine does not trust the certificate of {address}", remedy)
    except (aiohttp.ClientError, TimeoutError, msgspec.DecodeError):
        return warn(CHECK, f"no table answers at {address}", "Start that table, or correct floor.tables.")
