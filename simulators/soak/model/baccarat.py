"""Punto banco's drawing rules and odds, written out again."""

from collections.abc import Mapping, Sequence
from typing import Any

MAIN_BETS = ("player", "banker")
SIDE_BETS = ("tie", "player-pair", "banker-pair")
EZ_BETS = ("dragon-7", "panda-8")

# The tableau as it is printed. A row is the banker's total, and a column what the player's third card counts.
_TABLEAU = (
    "DDDDDDDDDD",
    "DDDDDDDDDD",
    "DDDDDDDDDD",
    "DDDDDDDD-D",
    "--DDDDDD--",
    "----DDDD--",
    "------DD--",
    "----------",
)
_PIPS = {rank: min(place, 10) for place, rank in enumerate("A23456789TJQK", 1)}


def pips(card: str) -> int:
    return _PIPS[card[0]]


def score(cards: Sequence[str]) -> int:
    return sum(map(pips, cards)) % 10


def sides(cards: Sequence[str]) -> list[str]:
    """Whose each card is, as far as these cards decide that. It may name more cards than are out."""
    opening = ["player", "banker"] * 2
    if len(cards) < 4:
        return opening
    player, banker = score(cards[0:4:2]), score(cards[1:4:2])
    if player > 7 or banker > 7:
        return opening
    if player > 5:
        return opening + ["banker"] * (banker < 6)
    banker_draws = len(cards) > 4 and _TABLEAU[banker][pips(cards[4]) % 10] == "D"
    return opening + ["player"] + ["banker"] * banker_draws


def is_whole_hand(cards: Sequence[str]) -> bool:
    return len(cards) == len(sides(cards))


def result(cards: Sequence[str]) -> dict[str, Any]:
    dealt = list(zip(sides(cards), cards, strict=True))
    player, banker = ([card for whose, card in dealt if whose == side] for side in MAIN_BETS)
    lead = score(player) - score(banker)
    winner = "tie" if lead == 0 else "player" if lead > 0 else "banker"
    return {"cards": list(cards), "player": player, "banker": banker, "winner": winner}


def has_pair(cards: Sequence[str]) -> bool:
    return cards[0][0] == cards[1][0]


def positions(rules: Mapping[str, Any]) -> tuple[str, ...]:
    return MAIN_BETS + SIDE_BETS + (EZ_BETS if rules["commission"] == "ez" else ())


def bet_return(position: str, amount: int, hand: Mapping[str, Any], rules: Mapping[str, Any]) -> int:
    """What comes back, stake included, of a player's total on a position. `hand` is a `result`."""
    winner = hand["winner"]
    if position.endswith("-pair"):
        return 12 * amount * has_pair(hand[position.removesuffix("-pair")])
    if winner == "tie":
        return amount * {"player": 1, "banker": 1, "tie": int(rules["tie_pays"]) + 1}.get(position, 0)
    won_with, three_cards = score(hand[winner]), len(hand[winner]) == 3
    if winner == "player":
        return amount * {"player": 2, "panda-8": 26 * (three_cards and won_with == 8)}.get(position, 0)
    dragon = three_cards and won_with == 7
    if position != "banker":
        return 41 * amount * (position == "dragon-7" and dragon)
    percent = {"standard": 95, "six_pays_half": 50 if won_with == 6 else 100, "ez": 0 if dragon else 100}
    return amount + amount * percent[rules["commission"]] // 100
