"""Pieces of Markdown."""

import re


def table(headings, rows):
    lines = [_row(headings), "|---" * len(headings) + "|", *map(_row, rows)]
    return "\n".join(lines)


def _row(cells):
    return "| " + " | ".join(" ".join(_escaped(cell).split()) for cell in cells) + " |"


def _escaped(text):
    """Outside code, `*` and `<` would be taken for markup. A `|` ends a cell even inside code."""
    return re.sub(r"(`[^`]*`|<br>)|([*<])", lambda found: found[1] or f"\\{found[2]}", text).replace(
        "|", r"\|"
    )


def sections(bodies, level=2):
    return "\n\n".join(f"{'#' * level} {heading}\n\n{body}" for heading, body in bodies.items())


def names(words):
    return ", ".join(f"`{word}`" for word in words)


def number(value):
    return f"{value:,}".removesuffix(".0")
