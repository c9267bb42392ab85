"""The faults that the table raises at a shoe."""

from drivers.readings import DeviceFault as Fault

NO_CARD = Fault(
    "no_card",
    "Bets stayed closed for two minutes and no card was read: nobody dealt, or the scanner is blind.",
    "See that a croupier is at the table and that a test card is read, then resume.",
)
TOO_MANY_COPIES = Fault(
    "too_many_copies",
    "A card came out more often than the shoe holds it: a foreign card, a missed shuffle or a wrong map.",
    "Count the cards or replace them, shuffle, then resume.",
)
TOO_MANY_SCANS = Fault(
    "too_many_scans",
    "Cards kept coming while the hand was held for the croupier to say repeat or twin.",
    "Clear the table, then resume.",
)

FAULT_CODES = (NO_CARD.code, TOO_MANY_COPIES.code, TOO_MANY_SCANS.code)
NOTICE_CODES = ("misread_between_hands", "stale_input", "unshuffled")
