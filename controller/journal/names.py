"""Finds the names that somebody may have meant, among those that a journal has lately seen."""

from difflib import get_close_matches
from typing import Literal

from controller.journal.reader import JournalReader

Among = Literal["players", "log"]

ROWS_SEARCHED = 100_000  # the newest of each kind
NAMES_COMPARED = 5000  # for a slip of the finger; a part of a name is looked for in all
MOST_MATCHES = 8

_SOURCES = {
    "players": (
        "SELECT player FROM bets ORDER BY n DESC",
        "SELECT player FROM round_players ORDER BY round DESC",
        "SELECT player FROM tokens",
        "SELECT iif(type = 'bought_in', body ->> 'player', NULL) AS player FROM events ORDER BY seq DESC",
    ),
    "log": ("SELECT author FROM acts ORDER BY seq DESC",),
}


def names_like(journal: JournalReader, typed: str, among: Among) -> list[str]:
    """Names that hold what was typed, shortest first, then those spelt nearly so. Case is ignored."""
    spellings: dict[str, dict[str, None]] = {}
    for source in _SOURCES[among]:
        for (name,) in list(journal.db.execute(f"SELECT DISTINCT * FROM ({source} LIMIT {ROWS_SEARCHED})")):
            if name:
                spellings.setdefault(name.casefold(), {})[name] = None
    wanted = typed.casefold()
    holding = sorted((name for name in spellings if wanted in name), key=lambda name: (len(name), name))
    close = get_close_matches(wanted, list(spellings)[:NAMES_COMPARED], MOST_MATCHES)
    return [name for each in dict.fromkeys(holding + close) for name in spellings[each]][:MOST_MATCHES]
