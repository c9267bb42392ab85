"""Which software is installed: its version, and a digest of its files."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Self

VERSION = version("tableside")
INSTALLED_IN = Path(__file__).parents[2]
PACKAGES = ("controller", "drivers", "simulators")


@dataclass(frozen=True)
class Software:
    version: str
    files: dict[str, str]  # each one's SHA-256, by its path below the folder that holds the packages

    @classmethod
    def installed(cls, folder: Path = INSTALLED_IN) -> Self:
        """Bytecode is left out: it holds the time and place of the install."""
        paths = (path for package in PACKAGES for path in (folder / package).rglob("*"))
        files = {
            path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in paths
            if path.parent.name != "__pycache__" and path.is_file()
        }
        return cls(VERSION, dict(sorted(files.items())))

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
