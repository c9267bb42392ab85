"""Tells a stream from a later one of the same name.

The time of creation cannot: some servers change it on a restart after an update. So whoever creates a stream
puts a random mark in its description, which every server keeps and which takes no further permission.
"""

import re
import uuid

from nats.js.api import StreamInfo

from controller.adapters.nats.bookmark import Bookmark

_LABEL = "tableside-mark:"


def new_description() -> str:
    return f"{_LABEL}{uuid.uuid4().hex}"


def mark_of(info: StreamInfo) -> str:
    """Empty if the stream has none. An operator's own words may stand around it."""
    found = re.search(rf"{_LABEL}([\w-]+)", info.config.description or "")
    return found[1] if found else ""


def has_aged_out(bookmark: Bookmark, info: StreamInfo) -> bool:
    """True if this stream once held the bookmarked message, and its retention limits have removed it."""
    mark = mark_of(info)
    if mark and bookmark.stream_mark != mark:
        return False
    # With no marks to compare, the numbers decide. They mislead only if a new stream has both passed the
    # bookmark and dropped that much, and by then its limits would have removed our records too.
    numbered_from = info.config.first_seq or 1
    return numbered_from <= bookmark.stream_seq < info.state.first_seq
