"""The metrics, as a running table and a running bridge expose them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from simulators.live import LiveTable, free_ports
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.manual.reference.markdown import names, sections, table
from tests.support.network.monitoring import families

LABELS_WITH_FEW_VALUES = ("status", "use", "call", "answer", "test")


def metrics():
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        every_part = {
            "table": {"wallet": "operator"},
            "display": {"port": str(folder / "display")},
            "nats": {"servers": [f"nats://127.0.0.1:{free_ports(1)[0]}"], "replica": "async"},
            "video": {"recordings": f"http://127.0.0.1:{free_ports(1)[0]}", "path": "camera"},
        }
        with LiveTable(folder, **every_part) as live, LiveBridge(live, LiveWallet(folder)) as bridge:
            return sections({"A table": _exposed_by(live), "A bridge": _exposed_by(bridge)})


def _exposed_by(service):
    rows = [
        (f"`{each.name}{'_total' * (each.type == 'counter')}`", each.type, _labels(each), each.documentation)
        for each in families(service)
        if not each.name.endswith("_created")
    ]
    return table(("Name", "Type", "Labels", "Meaning"), sorted(rows))


def _labels(family):
    def described(label):
        values = dict.fromkeys(sample.labels[label] for sample in family.samples)
        return f"`{label}` ({names(values)})" if label in LABELS_WITH_FEW_VALUES else f"`{label}`"

    return ", ".join(described(label) for label in family.samples[0].labels if label != "le")
