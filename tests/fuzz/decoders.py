"""Fuzzes one decoder or file reader: `python -m tests.fuzz.decoders TARGET [libFuzzer options]`.

With no target it lists them. Give a saved input's path in place of the options to run that alone.

`make fuzz-decoders` keeps the logs, the corpus and any failing input in build/fuzz/. An input fails if it
takes 60 s or 300 MB, or breaks an assertion in tests/support/devices/fuzz_targets.py.
"""

import sys

import atheris

with atheris.instrument_imports(include=["drivers"]):
    from tests.support.devices.fuzz_targets import TARGETS


def main() -> None:
    if len(sys.argv) == 1:
        print(*TARGETS)
        return
    program, name, *options = sys.argv
    if name not in TARGETS:
        sys.exit(f"{name} is not a target: choose from {', '.join(TARGETS)}")
    atheris.Setup([program, *options], lambda data: TARGETS[name](data))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
