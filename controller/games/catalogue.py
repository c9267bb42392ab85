"""Picks the rules of the configured game."""

from controller.games.red_dog import RedDog
from controller.games.roulette import Roulette
from controller.games.rules import Rules
from controller.games.settings import HouseRules


def rules_for(house: HouseRules) -> Rules:
    if house.game == "roulette":
        return Roulette(house.roulette, house.limits)
    return RedDog(house.red_dog, house.limits)
