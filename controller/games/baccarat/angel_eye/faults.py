"""What the table raises, and what it waits for, at a shoe that announces hands."""

from drivers.readings import DeviceFault as Fault

BEGUN_UNSEEN = Fault(
    "hand_begun_unseen",
    "The shoe is in a hand whose first card was not heard, so bets may have been placed on cards in view.",
    "Finish that hand at the shoe; it counts for nothing. Check the shoe's cable, then resume.",
)
CARRIED_INTO_BETS = Fault(
    "card_carried_into_bets",
    "The shoe opened the hand with a card that was drawn earlier, so bets may have been placed on it.",
    "Finish that hand at the shoe; it counts for nothing. Then resume.",
)
SHOE_IN_HAND = Fault(
    "shoe_in_hand",
    "The shoe is in a hand that belongs to no open round, and counts for nothing.",
    "Finish that hand at the shoe and clear the cards. If the shoe shows no hand, switch it off and on.",
)
CLEAR_CARDS = Fault(
    "clear_cards",
    "The last hand was voided with cards out, and the shoe may still be in it.",
    "Finish that hand at the shoe, or switch the shoe off and on. Discard its cards, then confirm that.",
)

FAULT_CODES = (BEGUN_UNSEEN.code, CARRIED_INTO_BETS.code)
NOTICE_CODES = ("hand_outside_round", "burn_missed")


def shoe_in_error(message: str) -> Fault:
    return Fault("shoe_in_error", message, "If the shoe shows no error, switch it off and on.")
