"""A studio's camera, as a table with `dolly = "witness"` hears from it. It sees the true pocket."""

import threading
import time
import uuid
from collections.abc import Callable

import httpx

from simulators.wheels.server import WheelServer
from simulators.wheels.wheel import Spin

SEEING_SECONDS = 0.5  # of the wheel's time, from the ball's rest
ATTEMPTS = 100
RETRY_SECONDS = 0.05


class SimulatedWitness:
    def __init__(self, url: str, token: str, say: Callable[[str], None] = print) -> None:
        self._url, self._headers, self._say = url, {"Authorization": f"Bearer {token}"}, say

    def watch(self, wheel: WheelServer, spin: Spin) -> None:
        """Returns at once. The word is sent when the ball has come to rest."""
        if spin.pocket is not None and spin.mishap is None:
            threading.Thread(target=self._report, args=(wheel, spin), name="witness", daemon=True).start()

    def _report(self, wheel: WheelServer, spin: Spin) -> None:
        if not wheel.wait_until(spin.over_at if spin.rests_at is None else spin.rests_at + SEEING_SECONDS):
            return
        try:
            with httpx.Client(base_url=self._url, headers=self._headers, trust_env=False) as table:
                number = table.get("/v1/table").raise_for_status().json()["round"]
                word = {"id": uuid.uuid4().hex, "round": number, "pocket": spin.pocket}
                # A wheel that is sped up can land its ball before the table has read the launch.
                for _ in range(ATTEMPTS):
                    reply = table.post("/v1/table/witness", json=word).json()
                    if reply.get("error") != "wrong_phase":
                        break
                    time.sleep(RETRY_SECONDS)
            self._say(
                f"the witness saw {spin.pocket}" + (f": {reply['message']}" if "error" in reply else "")
            )
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            self._say(f"the witness could not tell the table: {str(error).splitlines()[0]}")
