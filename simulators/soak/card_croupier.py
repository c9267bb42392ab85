"""How any card table's croupier and supervisor end a hand."""

from collections.abc import Callable
from random import Random

from simulators.soak.croupier import Croupier
from simulators.soak.model.card_referee import CardReferee
from simulators.soak.rig import Rig

SILENT_ERROR_CHANCE = 0.01  # for each card
LINE_NOISE = 0.02  # the share of messages that a noisy line spoils
SLOW_SHARE = 0.01  # of hands
SLOW_SECONDS = (30, 150)


class CardCroupier(Croupier):
    def __init__(self, rig: Rig, random: Random) -> None:
        super().__init__(rig, random)
        assert isinstance(rig.referee, CardReferee)
        self._whole_hand = rig.referee.whole_hand
        self._dawdles_until = 0.0

    def _finish_hand(self, felt: list[str], draw: Callable[[], str] | None) -> None:
        """The hand waits for a person. `draw` gives any card that the hand on the felt still lacks."""
        rig = self.rig
        if rig.clock.now < self._dawdles_until:
            return
        if self.slips(SLOW_SHARE):
            self._dawdles_until = rig.clock.now + self.random.choice(SLOW_SECONDS)
            rig.tally.counts["hands kept waiting"] += 1
        elif not rig.view["disputed"]:
            self._compare(felt)
        elif self.slips(0.1):  # only a supervisor may end a dispute
            rig.ask("confirm", "croupier", cards=rig.view["cards"] or ["AS", "KS"])
        else:
            self._rule_on_hand(felt, draw)

    def _compare(self, felt: list[str]) -> None:
        """Only now does the croupier look from the screen to the cards."""
        if felt == self.rig.view["cards"]:
            self.rig.ask("confirm", "croupier", cards=[*felt])
        elif (hand := self._whole_hand(felt)) and self.random.random() < 0.5:
            self.rig.ask("confirm", "croupier", cards=hand)
        else:
            self.rig.ask("cards-differ", "croupier")

    def _rule_on_hand(self, felt: list[str], draw: Callable[[], str] | None) -> None:
        """The supervisor has the true hand finished and enters it. One that the table refuses ends void."""
        while draw and not self._whole_hand(felt):
            felt.append(draw())
        if (hand := self._whole_hand(felt)) and self.random.random() < 0.85:
            self.rig.ask("hand", "supervisor", cards=hand, reason="seen on video")
        else:
            self.rig.ask("void", "supervisor", reason="the hand cannot be trusted")
