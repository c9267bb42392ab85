"""Which software is installed: its version, and a digest of its files."""

import hashlib
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Self

from controller.core.events import DriverOnRecord
from drivers.errors import DriverUnavailable
from drivers.registry import OURS, find_entry, load_driver, package_of

VERSION = version("tableside")
INSTALLED_IN = Path(__file__).parents[2]
PACKAGES = ("controller", "drivers", "simulators")


@dataclass(frozen=True)
class Software:
    version: str
    files: dict[str, str]  # each one's SHA-256, by its path below the folder that holds the packages

    @classmethod
    def installed(cls, folder: Path = INSTALLED_IN) -> Self:
        return cls(VERSION, _digests(folder / package for package in PACKAGES))

    def driver(self, name: str) -> DriverOnRecord:
        """Where a driver comes from. The digest covers the top-level module or package that holds it."""
        load_driver(name)
        entry = find_entry(name)
        package, release = package_of(entry)
        if package == OURS:
            return {"package": package, "version": release, "digest": self.digest}
        top = sys.modules[entry.module.partition(".")[0]]
        files = _digests(map(Path, getattr(top, "__path__", [top.__file__])))
        if not files:
            raise DriverUnavailable(name, "has no files to take a digest of: install it with pip")
        return {"package": package, "version": release, "digest": Software(release, files).digest}

    @property
    def listing(self) -> str:
        """The digests as `sha256sum` prints them, so that anyone can check them without this code."""
        return "".join(f"{digest}  {name}\n" for name, digest in self.files.items())

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.listing.encode(errors="surrogateescape")).hexdigest()

    def files_unlike(self, other: "Software") -> list[str]:
        """The files that are changed, added or missing."""
        return sorted({name for name, _ in self.files.items() ^ other.files.items()})


def _digests(roots: Iterable[Path]) -> dict[str, str]:
    """Bytecode is left out: it holds the time and place of the install."""
    files = {
        path.relative_to(root.parent).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for root in roots
        for path in (root, *root.rglob("*"))
        if path.parent.name != "__pycache__" and path.is_file()
    }
    return dict(sorted(files.items()))
