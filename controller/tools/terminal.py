"""What commands share in talking to a person at a terminal."""

import getpass
import os


def printable(text: object) -> str:
    """Escapes control characters, so that text from a device, a file or a peer cannot steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(text))


def login_name() -> str:
    return os.environ.get("SUDO_USER") or getpass.getuser()
