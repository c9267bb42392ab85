"""Runs inside the guest: takes shell commands from the host on a virtio port, a JSON line each way."""

import json
import subprocess

with open("/dev/virtio-ports/agent", "r+b", buffering=0) as port:  # noqa: PTH123
    port.write(b'"ready"\n')
    for line in port:
        done = subprocess.run(
            ["bash", "-ec", json.loads(line)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        reply = json.dumps([done.returncode, done.stdout.decode(errors="replace")]).encode() + b"\n"
        while reply:
            reply = reply[port.write(reply) :]
