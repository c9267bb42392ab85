"""The events that only an Angel Eye shoe gives."""

from msgspec import UNSET

from controller.core.events import Event, Maybe, Public, RoundEvent, SupervisorOnly
from controller.games.baccarat.hand import Side, Winner
from controller.games.cards.events import UnseenCard


class CardDrawn(RoundEvent, tag="card_drawn", frozen=True, kw_only=True):
    """An Angel Eye shoe drew a card for this side. Its value follows in a `card`, at once or at the end."""

    side: Public[Side]
    carried: Public[bool]


class ShoeVerdict(RoundEvent, tag="shoe_verdict", frozen=True, kw_only=True):
    """The shoe's own result, which is only a second opinion."""

    public = False
    winner: Winner
    player_pair: bool
    banker_pair: bool
    with_six: bool


class FirstCardExposed(Event, tag="first_card_exposed", frozen=True):
    """A card that may open the next hand has been out of the shoe, so that hand takes no bets."""

    in_recall = True


class OverdrawWithdrawn(Event, tag="overdraw_withdrawn", frozen=True, kw_only=True):
    """The card too many was taken out of play, so the next hand takes bets after all."""

    in_recall = True
    evidence: SupervisorOnly[Maybe[UnseenCard]] = UNSET


class BurnWaived(Event, tag="burn_waived", frozen=True, kw_only=True):
    """The shoe went on without this many burns, or did not name the cards that it burnt."""

    in_recall = True
    burns: int
