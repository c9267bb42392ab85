"""Finds drivers by name, as entry points of installed packages. Ours are declared in pyproject.toml.

Only the driver that is asked for is imported, so a broken one stops no table that does not use it.
"""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from drivers.errors import DriverUnavailable
from drivers.settings import DeviceSettings, ShoeSettings, WheelSettings

DRIVERS = "tableside.drivers"
OURS = "tableside"

Settings = TypeVar("Settings", bound=DeviceSettings)


@cache
def installed(group: str = DRIVERS) -> dict[str, list[EntryPoint]]:
    """The group's entry points by name, in lower case as the configuration reads it."""
    found: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(group=group):
        found.setdefault(entry.name.lower(), []).append(entry)
    return dict(sorted(found.items()))


def package_of(entry: EntryPoint) -> tuple[str, str]:
    """The name and version of the package that declares the entry point."""
    return (entry.dist.name, entry.dist.version) if entry.dist else ("", "")


def outside_drivers() -> list[str]:
    """The names that another package than ours offers."""
    return [
        name for name, entries in installed().items() if any(package_of(each)[0] != OURS for each in entries)
    ]


def find_entry(name: str, group: str = DRIVERS) -> EntryPoint:
    entries = installed(group).get(name, [])
    if not entries:
        raise DriverUnavailable(name, "is not installed")
    if len(entries) > 1:
        packages = " and ".join(sorted(package_of(entry)[0] for entry in entries))
        raise DriverUnavailable(name, f"is offered by {packages}: remove one of them")
    return entries[0]


def load_entry(name: str, group: str = DRIVERS) -> Any:
    entry = find_entry(name, group)
    try:
        return entry.load()
    except (Exception, SystemExit) as error:
        problem = f"does not load from {' '.join(package_of(entry))}: {error!r:.300}"
        raise DriverUnavailable(name, problem) from error


@cache
def load_driver(name: str) -> type[DeviceSettings]:
    """The driver's settings class. Raises DriverUnavailable."""
    kind = load_entry(name)
    if not (isinstance(kind, type) and issubclass(kind, WheelSettings | ShoeSettings)):
        raise DriverUnavailable(name, "is not a subclass of WheelSettings or ShoeSettings")
    if inspect.isabstract(kind):
        raise DriverUnavailable(name, f"does not define {', '.join(sorted(kind.__abstractmethods__))}")
    return kind


class _Drivers(Mapping[str, type[Settings]]):
    """The drivers for one kind of device. Looking up a broken one raises DriverUnavailable."""

    def __init__(self, kind: type[Settings]) -> None:
        self._kind = kind

    def __getitem__(self, name: str) -> type[Settings]:
        if name in installed() and issubclass(found := load_driver(name), self._kind):
            return found
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        for name in installed():
            with suppress(DriverUnavailable):
                if name in self:
                    yield name

    def __len__(self) -> int:
        return sum(1 for _ in self)


WHEELS = _Drivers(WheelSettings)  # type: ignore[type-abstract]
SHOES = _Drivers(ShoeSettings)  # type: ignore[type-abstract]
