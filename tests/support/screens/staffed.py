"""A live table with two croupiers and two supervisors, run by the working tree or by the last release."""

import json
import secrets
from contextlib import closing

from controller.core.actors import token_digest
from controller.journal.database import connect_read_only
from simulators.live import LiveTable, new_id

# By the key of their token: a role and a name.
STAFF = {
    "supervisor": ("supervisor", "pit-1"),
    "other supervisor": ("supervisor", "pit-2"),
    "croupier": ("croupier", "croupier-1"),
    "other croupier": ("croupier", "croupier-2"),
    "platform": ("platform", "platform-1"),
    "viewer": ("viewer", "display-1"),
}


class StaffedTable(LiveTable):
    """`surname` is added to every name."""

    def __init__(self, folder, game="roulette", surname="", **sections):
        tokens = {key: secrets.token_urlsafe(24) for key in STAFF}
        users = [
            {"name": name + surname, "role": role, "token_sha256": token_digest(tokens[key])}
            for key, (role, name) in STAFF.items()
        ]
        super().__init__(folder, game, users=users, **sections)
        self.tokens = tokens

    def journal(self):
        with closing(connect_read_only(self.config.journal_path)) as db:
            return [json.loads(body) for (body,) in db.execute("SELECT body FROM events ORDER BY seq")]

    def recorded(self, kind):
        """This round's events of one type."""
        number = self.view["round"]
        return [event for event in self.journal() if (event["type"], event["round"]) == (kind, number)]

    def call(self, route, who="other croupier", **body):
        self.post(who, f"/v1/table/{route}", id=new_id(), round=self.view["round"], **body)

    def deal(self, cards):
        for card in cards.split():
            self.shoe.scan(card)

    def land(self, pocket):
        """A spin, and the dolly on its number."""
        self.spin(pocket)
        self.wait_for("confirming")
        self.call("dolly", pocket=pocket)
