"""Every refusal's code, status and messages, from the places that raise them."""

from collections import defaultdict

from controller.core.round.betting import REASONS
from tests.manual.reference.markdown import table
from tests.manual.reference.source import VARIES, calls


def refused_bets():
    return table(("Reason", "Message"), [(f"`{code}`", message) for code, message in REASONS.items()])


def table_refusals():
    return _table(_raised(in_bridge=False))


def bridge_refusals():
    by_the_table = _raised(in_bridge=False)
    return _table({key: said for key, said in _raised(in_bridge=True).items() if key not in by_the_table})


def _raised(in_bridge):
    said = defaultdict(dict)
    for call in calls({"Refusal", "RefusalReason", "try_later", "RateLimit"}, "controller"):
        if call.path.startswith("controller/bridge/") == in_bridge:
            is_rate = call.function == "RateLimit"  # which takes the rate first
            (status,) = ["429"] if is_rate else call.texts(2) or ["409"]
            for code in call.texts(is_rate):
                if VARIES not in code:
                    said[code, status] |= dict.fromkeys(call.texts(is_rate + 1))
    return said


def _table(said):
    rows = []
    for (code, status), messages in sorted(said.items()):
        telling = [each for each in messages if each.strip(f"{VARIES} :")] or [REASONS.get(code, VARIES)]
        rows.append((f"`{code}`", status, "<br>".join(telling)))
    return table(("Code", "Status", "Messages"), rows)
