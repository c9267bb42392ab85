"""The health of a roulette wheel."""

from controller.api.access import Staff
from controller.api.backend import Back, Json
from controller.api.guard import guarded_router
from controller.table.events import Refusal

router = guarded_router("wheel")


@router.get("/wheel-health")
async def read_wheel_health(by: Staff, back: Back) -> Json:
    """The bias tests as they stood after the last round, and each pocket's count in wheel order."""
    if back.wheel is None:
        raise Refusal("wrong_game", "This table has no wheel.", 404)
    return Json(back.wheel.latest())
