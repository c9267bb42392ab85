"""The commands and their options, from the functions that carry them out."""

import inspect
from enum import Enum
from pkgutil import resolve_name
from typing import Annotated, Literal, get_args, get_origin, get_type_hints

import typer
from typer.models import ArgumentInfo

from controller.cli import bridge, main
from simulators.cli import main as simulators
from tests.manual.reference.markdown import names, sections, table

PROGRAMS = {"tableside": main, "tableside-bridge": bridge, "tableside-sim": simulators}


def commands():
    return sections({program: _program(program, module.COMMANDS) for program, module in PROGRAMS.items()})


def _program(program, modules):
    functions = {name: resolve_name(f"{module}:{name.replace('-', '_')}") for name, module in modules.items()}
    summaries = [
        (f"[`{name}`](#{program}-{name})", inspect.getdoc(function).split("\n\n")[0])
        for name, function in functions.items()
    ]
    details = {f"{program} {name}": _command(function) for name, function in functions.items()}
    return f"{table(('Command', 'Purpose'), summaries)}\n\n{sections(details, level=3)}"


def _command(function):
    hints = get_type_hints(function, include_extras=True)
    rows = [
        _option(name, kind, info, parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
        for kind, info in [_declared(hints[name], parameter)]
        if not info.hidden
    ]
    options = f"\n\n{table(('Argument or option', 'Default', 'Meaning'), rows)}" if rows else ""
    summary, _, more = inspect.getdoc(function).replace("\b\n", "").replace("\\[", "[").partition("\n\n")
    laid_out = f"```text\n{more}\n```" if "\n  " in more else more
    return f"{summary}\n\n{laid_out}".rstrip() + options


def _declared(hint, parameter):
    """Typer takes a plain parameter for an option if it has a default, and otherwise for an argument."""
    if get_origin(hint) is Annotated:
        return get_args(hint)
    return hint, typer.Argument() if parameter.default is parameter.empty else typer.Option()


def _option(name, kind, info, default):
    if isinstance(info, ArgumentInfo):
        spelling = [info.metavar or name.upper()]
    else:
        # Inside `Annotated`, Typer's first parameter is a flag, although it is stored as the default.
        flags = [flag for flag in (info.default, *info.param_decls) if isinstance(flag, str)]
        flags = flags or [f"--{name.replace('_', '-')}"]
        value = "" if bool in (kind, *get_args(kind)) else f" {info.metavar or flags[0][2:].upper()}"
        spelling = [flag + value for flag in flags]
    choices = f" One of {names(_choices(kind))}." if _choices(kind) else ""
    return names(spelling), _default(default), (info.help or "").replace("\\[", "[") + choices


def _choices(kind):
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [member.value for member in kind]
    return [choice for inner in get_args(kind) for choice in _choices(inner)]


def _default(value):
    if value is inspect.Parameter.empty:
        return "required"
    return "" if value is None or value is False or value == "" else f"`{getattr(value, 'value', value)}`"
