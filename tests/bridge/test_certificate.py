import shutil
import signal
import ssl
import subprocess

import pytest

from simulators.live import LiveTable, wait_until
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import OPERATOR


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_sighup_takes_a_renewed_certificate_and_keeps_the_old_one_if_that_is_bad(tmp_path):
    def renew(kind):
        make = f"openssl req -x509 -newkey {kind} -nodes -subj /CN=t -out cert.pem -keyout key.pem"
        subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
        return (tmp_path / "cert.pem").read_text()

    def served_after_sighup(logged):
        bridge.process.send_signal(signal.SIGHUP)
        wait_until(lambda: logged in bridge.log_path.read_text(), logged)
        return ssl.get_server_certificate(("127.0.0.1", bridge.port))

    first, tls = renew("rsa:2048"), {"tls_cert": "cert.pem", "tls_key": "key.pem"}
    with (
        LiveTable(tmp_path, "red_dog", table=OPERATOR) as table,
        LiveBridge(table, LiveWallet(tmp_path), api=tls) as bridge,
    ):
        (tmp_path / "key.pem").write_text("half renewed")
        assert served_after_sighup("The old certificate stays") == first
        second = renew("ed25519")
        assert served_after_sighup("Read the certificate again") == second
