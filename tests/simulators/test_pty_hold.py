import array
import fcntl
import os
import termios

from simulators.pty_port import PtyPort

TIOCGEXCL = 0x80045440


def test_a_controller_that_died_does_not_keep_the_port(tmp_path):
    with PtyPort(tmp_path / "port") as port:
        host = os.open(port.path, os.O_RDWR | os.O_NOCTTY)
        fcntl.ioctl(host, termios.TIOCEXCL)
        port.read()
        fcntl.ioctl(host, TIOCGEXCL, exclusive := array.array("i", [1]))
        os.close(host)
    assert exclusive[0] == 0
