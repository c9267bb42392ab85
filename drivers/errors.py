"""Errors that are shown to a person as they are, without a traceback."""


class UserError(Exception):
    """Bad input or a bad environment. The message names the cause and, where there is one, the remedy."""

    exit_status = 1


class ConfigError(UserError):
    """Bad configuration. systemd does not restart the service after this exit status."""

    exit_status = 78
