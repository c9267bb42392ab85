"""What baccarat pays."""

from collections.abc import Iterator
from fractions import Fraction

from controller.core.events import Outcome
from controller.core.money.rules import LOSES, PayoutRule, Rules, Wager
from controller.games.baccarat.chances import count_hands, sequences
from controller.games.baccarat.hand import Side, hand_outcome, is_pair, total
from controller.games.baccarat.settings import BaccaratSettings
from controller.games.cards.deck import stated_cards

MAIN_BETS = ("player", "banker")
WAGERS = {name: Wager.on(name) for name in (*MAIN_BETS, "tie", "player-pair", "banker-pair")}
EZ_WAGERS = WAGERS | {name: Wager.on(name) for name in ("dragon-7", "panda-8")}


def describe(outcome: Outcome) -> str:
    winner = outcome["winner"]
    sides = (f"{side} {total(outcome[side])} ({' '.join(outcome[side])})" for side in MAIN_BETS)
    return f"{'tie' if winner == 'tie' else f'{winner} wins'}: {', '.join(sides)}"


def _wins_with_three_cards(outcome: Outcome, side: Side, points: int) -> bool:
    return outcome["winner"] == side and len(outcome[side]) == 3 and total(outcome[side]) == points


def _pays(odds: int, wins: bool) -> PayoutRule:
    return PayoutRule.win(odds) if wins else LOSES


class Baccarat(Rules[BaccaratSettings]):
    def wagers(self) -> dict[str, Wager]:
        return EZ_WAGERS if self.settings.commission == "ez" else WAGERS

    def limits(self, position: str) -> tuple[int, int]:
        return self._limits.outside if position in MAIN_BETS else self._limits.inside

    def payout_rule(self, position: str, outcome: Outcome, choice: str | None) -> PayoutRule:
        winner = outcome["winner"]
        match position:
            case "player" | "banker" if winner == "tie":
                return PayoutRule.push()
            case "player":
                return _pays(1, winner == "player")
            case "banker":
                return self._banker_wins(outcome) if winner == "banker" else LOSES
            case "tie":
                return _pays(self.settings.tie_pays, winner == "tie")
            case "player-pair":
                return _pays(11, is_pair(outcome["player"]))
            case "banker-pair":
                return _pays(11, is_pair(outcome["banker"]))
            case "dragon-7":
                return _pays(40, _wins_with_three_cards(outcome, "banker", 7))
            case "panda-8":
                return _pays(25, _wins_with_three_cards(outcome, "player", 8))
        raise ValueError(f"{position!r} is no bet")

    def _banker_wins(self, outcome: Outcome) -> PayoutRule:
        """An odd unit stays with the house, or a small stake would escape the commission and beat it."""
        match self.settings.commission:
            case "standard":
                return PayoutRule.win(Fraction(19, 20))
            case "six_pays_half":
                return PayoutRule.win(Fraction(1, 2) if total(outcome["banker"]) == 6 else 1)
            case "ez":
                return (
                    PayoutRule.push() if _wins_with_three_cards(outcome, "banker", 7) else PayoutRule.win(1)
                )

    def outcome(self, stated: Outcome) -> Outcome:
        return dict(hand_outcome(stated_cards(stated, self.settings.decks)))

    def chances(self) -> Iterator[list[tuple[Outcome, Fraction]]]:
        decks = self.settings.decks
        yield [
            (dict(hand_outcome(cards)), Fraction(count, sequences(decks)))
            for cards, count in count_hands(decks).items()
        ]
