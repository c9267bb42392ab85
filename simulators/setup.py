"""Writes the configuration of a simulated table."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from controller.config.load import load_config
from controller.config.model import Config
from controller.games import GAMES

Sections = Mapping[str, Any]


def write_config(folder: Path, game: str, *layers: Sections) -> Config:
    """Writes `table.toml` from each layer of sections in turn, later keys over earlier ones."""
    device = (
        {"wheel": {"driver": "sensorhead"}}
        if GAMES[game].device == "wheel"
        else {"shoe": {"driver": "barcode"}}
    )
    table = {"id": f"{game.replace('_', '-')}-1", "game": game, "currency": "XXX", "state_dir": "state"}
    document: dict[str, Any] = {}
    for layer in ({"table": table, **device}, *layers):
        for name, section in layer.items():
            document[name] = (
                {**document.get(name, {}), **section} if isinstance(section, Mapping) else section
            )
    for name in device:
        if "usb" not in document[name]:
            document[name].setdefault("port", str(folder.absolute() / "port"))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "table.toml"
    path.write_text(as_toml(document), encoding="utf-8")
    return load_config(path)


def dolly_is_default(config: Config) -> bool:
    return "dolly" not in config.game_settings.model_fields_set


def confirm_is_default(config: Config) -> bool:
    return config.shoe is not None and "confirm" not in config.game_settings.model_fields_set


def as_toml(document: Sections) -> str:
    return "\n".join(_section(name, value) for name, value in document.items())


def _section(name: str, section: Sections | list[Sections]) -> str:
    if isinstance(section, list):
        return "\n".join(_section(f"[{name}]", entry) for entry in section)
    lines = (f"{key} = {_toml(value)}\n" for key, value in section.items() if value is not None)
    return f"[{name}]\n{''.join(lines)}"


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
