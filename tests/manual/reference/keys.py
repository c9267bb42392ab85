"""The configuration's keys, from the models that validate them."""

import json
from typing import Annotated, Literal, get_args, get_origin

from pydantic import BaseModel

from controller.bridge.settings import BridgeConfig
from controller.config.model import config_model
from drivers.registry import SHOES, WHEELS
from tests.manual.reference.markdown import names, number, sections, table
from tests.manual.reference.source import attribute_docstring

DEVICES = {"wheel": WHEELS, "shoe": SHOES}


def table_keys():
    return sections(_sections_of(config_model()), level=3)


def driver_keys():
    return sections(
        {
            f"`[{section}]` with `{driver}`": _keys(model)
            for section, drivers in DEVICES.items()
            for driver, model in drivers.items()
        },
        level=3,
    )


def bridge_keys():
    found = _sections_of(BridgeConfig)
    return sections({f"The bridge's {heading}": keys for heading, keys in found.items()}, level=3)


def _sections_of(model, prefix=""):
    found = {}
    for name, field in model.model_fields.items():
        if name not in DEVICES and (section := _section_in(field)):
            many = get_origin(field.annotation) is list
            found[f"`[[{name}]]`" if many else f"`[{prefix}{name}]`"] = _keys(section)
            found |= _sections_of(section, f"{name}.")
    return found


def _section_in(field):
    kinds = (field.annotation, *get_args(field.annotation))
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), None)


def _keys(model):
    rows = [
        (f"`{name}`", _default(model, name), _values(field), attribute_docstring(model, name))
        for name, field in model.model_fields.items()
        if not _section_in(field)
    ]
    return table(("Key", "Default", "Values", "Meaning"), sorted(rows, key=lambda row: row[1] != "required"))


def _default(model, name):
    if model.model_fields[name].is_required():
        return "required"
    value = model.model_construct().model_dump(include={name})[name]
    if isinstance(value, tuple):  # an address
        value = str(model.model_fields[name].default)
    return "none" if value in (None, "", [], {}) else f"`{json.dumps(value, default=str).removesuffix('.0')}`"


def _values(field):
    limits = list(field.metadata)
    for kind in (field.annotation, *get_args(field.annotation)):
        if get_origin(kind) is Annotated:
            limits += [limit for each in kind.__metadata__ for limit in getattr(each, "metadata", ())]
    bounds = {
        name: number(getattr(limit, name))
        for limit in limits
        for name in ("ge", "gt", "le", "max_length")
        if hasattr(limit, name)
    }
    if get_origin(field.annotation) is Literal:
        return names(map(json.dumps, get_args(field.annotation)))
    if field.annotation is bool:
        return "`true`, `false`"
    if get_origin(field.annotation) is dict:
        return "a table"
    if "le" in bounds:
        return (
            f"{bounds['ge']} to {bounds['le']}"
            if "ge" in bounds
            else f"over {bounds['gt']}, to {bounds['le']}"
        )
    if "max_length" in bounds:
        most = bounds["max_length"]
        return (
            f"a list of up to {most}" if get_origin(field.annotation) is list else f"up to {most} characters"
        )
    return ""
