"""Firefox as Debian ships it, driven over WebDriver BiDi. Playwright needs a patched or a newer build."""

import asyncio
import contextlib
import itertools
import json
import os
import subprocess
from pathlib import Path

import aiohttp

from simulators.live import PATIENCE_SECONDS, wait_until
from tests.support.screens.browser import DESK
from tests.support.system.programs import find_program

# Firefox turns off more by itself when it is driven.
_NO_BACKGROUND_TRAFFIC = {
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.topsites.contile.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
# The middle of the control that a finger could tap now. A dialog may cover others of the same name.
_WHERE_TO_TAP = """(...controls) => controls.map((control) => {
    control.scrollIntoView({ block: "nearest" });
    const box = control.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    const ready = !control.closest(":disabled, [aria-disabled=true], [aria-busy=true]");
    return ready && control.contains(document.elementFromPoint(x, y)) && { x, y };
}).find(Boolean) ?? null"""


@contextlib.contextmanager
def firefox(profile: Path):
    program = find_program("firefox-esr", "firefox")
    lines = (f"user_pref({json.dumps(setting)[1:-1]});\n" for setting in _NO_BACKGROUND_TRAFFIC.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0", "about:blank"]
    # With this variable, Firefox stops rather than connect to another machine.
    environment = {**os.environ, "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1", "HOME": str(profile)}
    with contextlib.ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, env=environment))
        stack.callback(process.terminate)
        announced = profile / "WebDriverBiDiServer.json"
        server = json.loads(wait_until(lambda: announced.exists() and announced.read_text(), "Firefox", 60))
        run = stack.enter_context(asyncio.Runner()).run
        client = run(_new_client())
        stack.callback(lambda: run(client.close()))
        socket = run(client.ws_connect(f"ws://{server['ws_host']}:{server['ws_port']}/session").__aenter__())
        yield Firefox(run, socket)


async def _new_client():
    return aiohttp.ClientSession()


class Firefox:
    """`mishaps` gathers the errors of the pages' scripts."""

    def __init__(self, run, socket):
        self._run, self._socket, self._ids = run, socket, itertools.count()
        self.mishaps = []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])

    def ask(self, method, **params):
        self._run(self._socket.send_json({"id": next(self._ids), "method": method, "params": params}))
        while (message := self._run(self._socket.receive_json(timeout=PATIENCE_SECONDS)))["type"] == "event":
            if message["params"]["type"] == "javascript":
                self.mishaps.append(message["params"]["text"])
        assert message["type"] == "success", f"{method}: {message['message']}"
        return message["result"]


class Window:
    """One page, whose parts are found as a screen reader would find them: by role and name."""

    def __init__(self, browser):
        self._browser = browser
        self._context = browser.ask("browsingContext.create", type="window")["context"]
        self.resize(DESK)

    def _ask(self, method, **params):
        return self._browser.ask(method, context=self._context, **params)

    def visit(self, url):
        self._ask("browsingContext.navigate", url=url, wait="complete")

    def resize(self, size):
        self._ask("browsingContext.setViewport", viewport=size)

    def evaluate(self, function, *nodes):
        as_json = f"(...nodes) => {{ const run = {function}\n return JSON.stringify(run(...nodes)) }}"
        reply = self._browser.ask(
            "script.callFunction",
            functionDeclaration=as_json,
            arguments=nodes,
            target={"context": self._context},
            awaitPromise=False,
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def find(self, role, name):
        """Waits for at least one, and returns them all."""
        locator = {"type": "accessibility", "value": {"role": role, "name": name}}
        nodes = wait_until(
            lambda: self._ask("browsingContext.locateNodes", locator=locator)["nodes"], f"the {role} {name!r}"
        )
        return [{"sharedId": node["sharedId"]} for node in nodes]

    def shows(self, words):
        def text():
            return " ".join(self.evaluate("() => document.body.innerText").lower().split())

        wait_until(lambda: words.lower() in text(), repr(words))

    def press(self, name, hold_ms=0):
        place = wait_until(
            lambda: self.evaluate(_WHERE_TO_TAP, *self.find("button", name)), f"a tap on {name!r}"
        )
        steps = [
            {"type": "pointerMove", **place},
            {"type": "pointerDown", "button": 0},
            {"type": "pause", "duration": hold_ms},
            {"type": "pointerUp", "button": 0},
        ]
        self._ask("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])
