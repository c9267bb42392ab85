"""`tableside version`."""

import json
from collections.abc import Mapping
from typing import Annotated

import apsw
import typer

from controller.cli.app import AsJson
from controller.runtime.software import INSTALLED_IN, Software
from drivers.errors import DriverUnavailable
from drivers.registry import installed, outside_drivers

ListFiles = Annotated[bool, typer.Option("--files", help="List each file's digest, as sha256sum does.")]


def version(as_json: AsJson = False, files: ListFiles = False) -> None:
    """Print the version, and a digest of the installed files."""
    software = Software.installed()
    if as_json:
        listed = {"files": software.files} if files else {}
        versions = {"version": software.version, "sqlite": apsw.sqlite_lib_version()}
        drivers = {name: _driver(software, name) for name in installed()}
        print(json.dumps({**versions, "digest": software.digest, "drivers": drivers, **listed}))
    elif files:
        print(software.listing, end="")
    else:
        print(f"tableside {software.version}")
        print(f"digest {software.digest}")
        print(f"of {len(software.files)} files in {INSTALLED_IN}")
        for name in outside_drivers():
            print(f"driver {name}:", *_driver(software, name).values())


def _driver(software: Software, name: str) -> Mapping[str, object]:
    try:
        return software.driver(name)
    except DriverUnavailable as error:
        return {"error": str(error)}
