"""Compares what the shoe says of a hand with what the rules give. Play, `verify` and `replay` share it."""

from collections.abc import Sequence

from controller.games.baccarat.events import ShoeVerdict
from controller.games.baccarat.hand import Hands, Side, is_pair, total
from controller.games.cards import faults
from drivers.readings import Verdict

DOUBTS = faults.DOUBTS | {
    "verdict_differs": "The shoe's winner or pairs are not those that its cards give.",
    "drawing_differs": "The shoe drew a card that the rules do not give, or ended the hand without one.",
    "messages_lost": "Messages from the shoe were lost during the hand.",
    "out_of_order": "The shoe's messages do not add up to one hand.",
    "unknown_message": "The shoe sent a card or a result that is not known.",
    "croupier": "The croupier says that the shoe missed a card.",
}


def doubt_about(sides: Sequence[Side], cards: Sequence[str], verdict: Verdict | ShoeVerdict) -> str | None:
    """`sides` are where the shoe put each card. None if it agrees with the rules in everything."""
    hands = Hands()
    for side, card in zip(sides, cards, strict=False):
        if side != hands.next_card:
            return "drawing_differs"
        hands = hands.after(card)
    if hands.next_card or len(sides) != len(cards):
        return "drawing_differs"
    ours = hands.winner, is_pair(hands.player), is_pair(hands.banker)
    if ours != (verdict.winner, verdict.player_pair, verdict.banker_pair):
        return "verdict_differs"
    return "verdict_differs" if verdict.with_six and total(hands.banker) != 6 else None
