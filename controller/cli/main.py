"""The `tableside` command."""

from controller.cli.app import run_command

COMMANDS = {
    "init": "controller.cli.setup.configure",
    "add-user": "controller.cli.setup.users",
    "remove-user": "controller.cli.setup.users",
    "check": "controller.cli.setup.configure",
    "run": "controller.cli.operate.run",
    "reload": "controller.cli.operate.reload",
    "version": "controller.cli.setup.version",
    "status": "controller.cli.operate.status",
    "devices": "controller.cli.setup.devices",
    "record": "controller.cli.setup.record",
    "doctor": "controller.cli.operate.doctor",
    "calibrate": "controller.cli.setup.calibrate",
    "enrol": "controller.cli.setup.enrol",
    "odds": "controller.cli.setup.odds",
    "verify": "controller.cli.data.verify",
    "replay": "controller.cli.data.replay",
    "capture": "controller.cli.data.capture",
    "bias": "controller.cli.data.bias",
    "backup": "controller.cli.data.backup",
    "restore": "controller.cli.data.backup",
    "archive": "controller.cli.data.archive",
    "report": "controller.cli.data.report",
    "dispute": "controller.cli.data.dispute",
    "export": "controller.cli.data.export",
    "floor": "controller.cli.operate.floor",
    "spare": "controller.cli.operate.spare",
    "takeover": "controller.cli.operate.spare",
}


def main() -> None:
    run_command("tableside", "Runs a live casino table.", COMMANDS)


if __name__ == "__main__":
    main()
