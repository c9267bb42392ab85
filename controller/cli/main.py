"""The `tableside` command."""

from controller.cli.app import run_command

COMMANDS = {
    "init": "controller.cli.setup",
    "add-user": "controller.cli.setup",
    "remove-user": "controller.cli.setup",
    "check": "controller.cli.setup",
    "run": "controller.cli.run",
    "reload": "controller.cli.reload",
    "version": "controller.cli.version",
    "status": "controller.cli.status",
    "devices": "controller.cli.devices",
    "doctor": "controller.cli.doctor",
    "calibrate": "controller.cli.calibrate",
    "enrol": "controller.cli.enrol",
    "odds": "controller.cli.odds",
    "verify": "controller.cli.verify",
    "replay": "controller.cli.replay",
    "capture": "controller.cli.capture",
    "bias": "controller.cli.bias",
    "backup": "controller.cli.backup",
    "restore": "controller.cli.backup",
    "archive": "controller.cli.archive",
    "report": "controller.cli.report",
    "dispute": "controller.cli.dispute",
    "export": "controller.cli.export",
    "floor": "controller.cli.floor",
    "spare": "controller.cli.spare",
    "takeover": "controller.cli.spare",
}


def main() -> None:
    run_command("tableside", "Runs a live casino table.", COMMANDS)


if __name__ == "__main__":
    main()
