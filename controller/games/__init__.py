"""Every game that a table can play. A new one is a package beside these, and a line here."""

from controller.core.game import Game
from controller.games.baccarat.game import BACCARAT
from controller.games.red_dog.game import RED_DOG
from controller.games.roulette.game import ROULETTE

GAMES: dict[str, Game] = {
    ROULETTE.name: ROULETTE,
    RED_DOG.name: RED_DOG,
    BACCARAT.name: BACCARAT,
}
