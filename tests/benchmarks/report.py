"""Runs the benchmark and prints each figure beside its floor and its target, as a Markdown table."""

import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

import apsw

from tests.benchmarks import parts
from tests.benchmarks.rows import FOLDER


def main(asked: list[str]) -> None:
    known = [module.name for module in pkgutil.iter_modules(parts.__path__)]
    if unknown := set(asked) - set(known):
        sys.exit(f"There is no part {', '.join(sorted(unknown))}. Choose from {', '.join(known)}.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    machine = f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    print(f"{machine}, Python {sys.version.split()[0]}, SQLite {apsw.sqlite_lib_version()}\n")
    print("| Work | Figure | Ratio | Target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        for name in asked or known:
            part = importlib.import_module(f"{parts.__name__}.{name}")
            for row in part.rows(lambda: Path(tempfile.mkdtemp(dir=scratch)).resolve()):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
