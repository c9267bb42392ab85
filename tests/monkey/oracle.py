"""Holds the journal against the taps: each act needs a tap of its own, on a settled control that said so."""

import itertools
import re
from datetime import datetime

from tests.monkey.monkey import PLAYER

SETTLED_MS, HELD_MS = 500, 600
CLOCK_SLACK_MS = 5  # the browser and the journal each round their times
SCREEN_OF = {"croupier-1": "croupier", "pit-1": "pit", "display-1": "display"}

# What ends the moment that a control was offered in.
ROUND = {"round_opened"}
SPIN = ROUND | {"no_spin", "dolly_disputed"}
CARD = ROUND | {"card", "card_burnt", "twin_queried", "twin_answered", "shuffled"}
# For each act: the words of its control, filled in from the event, and what ends its moment.
CONTROLS = {
    "bets_closed": ("No more bets", ROUND),
    "no_spin": ("No spin", SPIN),
    "no_spin_explained": ("Record the reason", ROUND),
    "dolly_placed": ("Dolly on {pocket_name}", SPIN),
    "dolly_disputed": ("No spin(: call the supervisor)?", SPIN),  # the ball may drop under the thumb
    "result": ("Enter the number", SPIN),
    "hand_confirmed": ("Confirm the cards", CARD),
    "hand_held": ("The cards differ", ROUND),
    "hand_entered": ("Enter the hand", ROUND),
    "cards_cleared": ("Cards are cleared", ROUND),
    "card": ("Enter a card", CARD),
    "card_burnt": ("Enter a card", CARD),
    "misread": ("Call a card not read", CARD),
    "card_exposed": ("Call an exposed card", CARD),
    "twin_answered": ("{answer}: .*", CARD),
    "shuffle_due": ("Cut card is out", ROUND),
    "shuffled": ("Shoe is shuffled", CARD),
    "croupier_changed": ("Take over", set()),
    "table_opened": ("Open table", set()),
    "close_cancelled": ("Keep open", set()),
    "close_requested": ("Close table", set()),
    "table_closed": ("Close table", set()),
    "resumed": ("Resume", set()),
    "round_void": ("Void round", ROUND),
    "round_corrected": ("Correct the round", {"round_corrected"}),
    "buy_in_requested": ("Ask to buy in", set()),
    "decided": ("{choice}.*", ROUND),
}
BET_EVENTS = ("bets_accepted", "bet_withdrawn", "bet_blocked")
FOLLOWING_CAUSES = ("different_number", "cards_differ")
HELD_DOWN = {"no_spin", "dolly_disputed", "hand_held"}  # on the croupier's screen


def when(event):
    return datetime.fromisoformat(event["at"]).timestamp() * 1000


def follows_from_another(event):
    """The table's answer to a croupier's word, which it records in that croupier's name."""
    answers_dolly = event["type"] == "result" and not event.get("reason")
    return answers_dolly or (event["type"] != "hand_held" and event.get("cause") in FOLLOWING_CAUSES)


def acts_in(journal):
    """What the monkey's screens asked for: each act's screen and its events."""

    def author(event):
        by = "" if follows_from_another(event) else event.get("by") or ""
        return "terminal" if PLAYER in by else SCREEN_OF.get(by), event["at"]

    closing, acts = False, []
    for (screen, _), group in itertools.groupby(journal, author):
        events = list(group)
        kinds = [event["type"] for event in events]
        # A table that was asked to close does so later, in the name of whoever asked.
        if screen and not (closing and kinds == ["table_closed"]):
            acts.append((screen, events))
        for kind in kinds:
            closing = kind == "close_requested" or (
                closing and kind not in ("table_closed", "close_cancelled")
            )
    return acts


def parts_of(events):
    """An act's parts, each of which needs a tap: its name, and the new bet if it is one.

    A terminal sends waiting taps together. One tap may account for one part of each name: Rebet for a first
    and a second bet, or Clear for the chips that stood and for those that were still on their way.
    """
    if events[0]["type"] not in BET_EVENTS:
        return [("act", None)]
    put = [bet for event in events for bet in event.get("bets", [])]
    taken = [event for event in events if event["type"] != "bets_accepted"]
    return [*enumerate(put), *[(kind, None) for kind in {event["type"] for event in taken}]]


def changes_bets_so(tap, bet):
    """Whether the tap places that bet or, without one, takes chips back."""
    tool = tap["in_hand"] if tap["on"] else tap["words"]
    if bet is None:
        return tool in ("Undo", "Clear", "Remove", "Move")
    if tap["on"] is None:
        return tool in ("Undo", "Rebet", "Double")
    on_the_spot = re.fullmatch(f"{tap['on']}|neighbours-{tap['on']}-\\d", bet["on"])
    return on_the_spot and tool in ("Move", f"Chip {bet['stake'] // 100}")


def use_of(tap, part, events, journal):
    """What this part uses up of the tap. A tap on a spot is good for one new bet, wherever that comes."""
    if part == "bet_withdrawn":
        withdrawn = {event.get("bet") for event in events}
        landed_since = (event for event in journal if when(event) > tap["at"] - CLOCK_SLACK_MS)
        return part, any(bet["id"] in withdrawn for event in landed_since for bet in event.get("bets", []))
    return 0 if tap["on"] and isinstance(part, int) else part


def explains(tap, screen, events, bet, journal):
    first = events[0]
    if first["type"] in BET_EVENTS:
        said_so, enders = changes_bets_so(tap, bet), ROUND
    else:
        words, enders = CONTROLS.get(first["type"], ("nothing that a screen offers", set()))
        pocket = first.get("pocket") or (first.get("result") or {}).get("pocket")
        name = "Zero" if pocket == "0" else f"{pocket} (red|black)"
        held_down = screen == "croupier" and first["type"] in HELD_DOWN
        said_so = (
            re.fullmatch(words.format(**first, pocket_name=name), tap["words"], re.IGNORECASE)
            and (screen != "pit" or tap["dialog_opened_at"])
            and (not pocket or tap["picked"] in (None, pocket))
            and (not held_down or tap["held"] >= HELD_MS - CLOCK_SLACK_MS)
        )
    if not said_so or tap["age"] < SETTLED_MS or tap["at"] > when(first) + CLOCK_SLACK_MS:
        return False
    meant_at = (tap["dialog_opened_at"] or tap["at"]) + CLOCK_SLACK_MS
    return not any(
        event["type"] in enders
        and event["seq"] < first["seq"]
        and when(event) > meant_at
        and (event["type"] != "round_corrected" or event["round"] == first["round"])
        for event in journal
    )


def unmeant(journal, taps):
    """The acts that are left when as many as can be have each been given a tap."""
    acts = [(screen, events, *part) for screen, events in acts_in(journal) for part in parts_of(events)]
    candidates = [
        [
            (screen, place, use_of(tap, part, events, journal))
            for place, tap in enumerate(taps[screen])
            if explains(tap, screen, events, bet, journal)
        ]
        for screen, events, part, bet in acts
    ]
    owners = {}

    def give_a_tap(act, tried):
        for tap in candidates[act]:
            if tap not in tried:
                tried.add(tap)
                if tap not in owners or give_a_tap(owners[tap], tried):
                    owners[tap] = act
                    return True
        return False

    return [events for act, (_, events, *_) in enumerate(acts) if not give_a_tap(act, set())]


def tools_that_changed_themselves(taps):
    """Pairs of taps in one round's betting, between which something else came into the hand unasked."""
    return [
        (one, other)
        for one, other in itertools.pairwise(taps)
        if one["betting_in"]
        and one["betting_in"] == other["betting_in"]
        and other["in_hand"] not in (one["in_hand"], one["words"])
    ]
