"""The `tableside-sim` command."""

from controller.cli.app import run_command

COMMANDS = {
    "demo": "simulators.cli.demo",
    "wheel": "simulators.cli.wheel",
    "shoe": "simulators.cli.shoe",
    "wallet": "simulators.cli.wallet",
    "play": "simulators.cli.play",
    "soak": "simulators.cli.soak",
}


def main() -> None:
    run_command("tableside-sim", "Stands in for a table's hardware, croupier and players.", COMMANDS)


if __name__ == "__main__":
    main()
