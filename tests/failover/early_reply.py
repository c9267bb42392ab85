"""A bug to plant in a controller: a reply leaves as soon as its record is on the table's own disk."""

from controller.runtime.gate import ReplicaGate


def plant_early_reply():
    ReplicaGate._answer = lambda self, request, answer: request.resolve(answer)
