"""A bug to plant in a controller: a reply leaves as soon as its record is on the table's own disk."""

from controller.runtime.outbox import ReplicationBarrier


def plant_early_reply():
    ReplicationBarrier._answer = lambda self, request, answer: request.resolve(answer)
