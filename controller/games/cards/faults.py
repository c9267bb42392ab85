"""What the table raises at a shoe, what it waits for, and why it holds a hand."""

from drivers.readings import DeviceFault as Fault

NO_CARD = Fault(
    "no_card",
    "Bets stayed closed for two minutes and no card was read: nobody dealt, or the scanner is blind.",
    "See that a croupier is at the table and that a test card is read, then resume.",
)
TOO_MANY_COPIES = Fault(
    "too_many_copies",
    "A card came out more often than the shoe holds it: a foreign card, a missed shuffle or a wrong map.",
    "Count the cards or replace them, check the card map, shuffle, then resume.",
)
SHUFFLE_DUE = Fault("shuffle", "The shoe is due a shuffle.", "Shuffle, then confirm it.")
CLEAR_CARDS = Fault(
    "clear_cards",
    "The last hand was voided with cards out.",
    "Draw no more cards for it. Discard those on the table without scanning them, then confirm that.",
)

FAULT_CODES = (NO_CARD.code, TOO_MANY_COPIES.code)
NOTICE_CODES = ("misread_between_hands", "stale_input", "unshuffled", "hand_held", "hand_waiting")

# Each cause of `hand_held`, as staff are told it.
DOUBTS = {
    "cards_differ": "The croupier says that the cards on the table are not those that were read.",
    "timed_out": "The shoe has said nothing of the hand for two minutes.",
    "too_many_scans": "Cards kept coming while the croupier was being asked to say repeat or twin.",
}
