import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent


def tableside(*arguments, status=0, program="tableside"):
    """Runs the installed command as a user would. No failure may show a traceback."""
    done = subprocess.run([BIN / program, *map(str, arguments)], capture_output=True, text=True, timeout=100)
    assert "Traceback" not in done.stderr
    assert done.returncode == status, done.stderr
    return done
