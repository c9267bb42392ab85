"""Loaded by schemathesis. A random round or player is refused at once, so most valid cases get real ones."""

import json
import os
import random
import uuid
from pathlib import Path

import schemathesis

FOLDER = Path(os.environ["FUZZ_FOLDER"])
REAL_SHARE = 0.7
chance = random.Random(0)


def make_real(fields, hints):
    for key in fields.keys() & hints.keys():
        if chance.random() < 0.9:
            fields[key] = chance.choice(hints[key])


@schemathesis.hook
def before_call(context, case, kwargs):
    if case.meta is None or not case.meta.generation.mode.is_positive or chance.random() > REAL_SHARE:
        return
    hints = json.loads((FOLDER / "hints.json").read_text())
    make_real(case.path_parameters or {}, {**hints, "id": hints["bet"]})
    make_real(case.query or {}, hints)
    if isinstance(case.body, dict):
        for fields in (case.body, *case.body.get("bets", ())):
            make_real(fields, {**hints, "id": [hints["id_prefix"] + uuid.uuid4().hex]})


@schemathesis.hook
def after_call(context, case, response):
    with (FOLDER / "replies.txt").open("a") as replies:
        print(response.status_code, case.operation.label, file=replies)
