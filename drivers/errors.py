"""Errors that are shown to a person as they are, without a traceback."""


class UserError(Exception):
    """Bad input or a bad environment. The message names the cause and, where there is one, the remedy."""

    exit_status = 1


class ConfigError(UserError):
    """Bad configuration. systemd does not restart the service after this exit status."""

    exit_status = 78


class DriverError(ConfigError):
    """A driver raised an exception, or gave a reading that cannot be true."""


class DriverUnavailable(DriverError):
    """A driver is not installed, or does not load."""

    def __init__(self, driver: str, problem: str) -> None:
        super().__init__(f"the driver {driver!r:.70} {problem}")
        self.driver = driver
