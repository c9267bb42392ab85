"""`tableside run`."""

from controller.cli.app import ConfigFile
from controller.config.load import load_config


def run(config: ConfigFile) -> None:
    """Run the table until SIGTERM or Ctrl-C."""
    from controller.cli.service import run_service  # `--help` need not wait for the web framework

    run_service(load_config(config))
