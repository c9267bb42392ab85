"""`python -m controller.table.diagram docs/table.md` redraws the manual's state diagrams from the machine."""

import re
import sys
from pathlib import Path

from controller.table.phases import RoundMachine


def redrawn(page: str) -> str:
    """The page with each Mermaid block that starts `%% GAME` drawn again."""
    return re.sub(
        r"(?<=```mermaid\n)%% (\w+)\n.*?(?=```)",
        lambda block: f"%% {block[1]}\n{RoundMachine(block[1]).diagram()}\n",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(redrawn(path.read_text()))
