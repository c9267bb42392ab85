"""Picks the referee for a table."""

from simulators.soak.model.baccarat_referee import AngelEyeReferee, ScannerReferee
from simulators.soak.model.books import Rules
from simulators.soak.model.card_referee import RedDogReferee
from simulators.soak.model.referee import Referee
from simulators.soak.model.roulette_referee import RouletteReferee
from simulators.soak.model.truth import Truth


def referee_for(truth: Truth, rules: Rules) -> Referee:
    if "baccarat" in rules:
        return (AngelEyeReferee if rules["shoe"]["driver"] == "angeleye" else ScannerReferee)(truth, rules)
    return (RouletteReferee if "roulette" in rules else RedDogReferee)(truth, rules)
