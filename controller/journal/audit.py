"""Judges each record again, from the state before it and under the rules then in force."""

from controller.games.red_dog import is_complete, parse_card
from controller.games.rules import RAISE
from controller.games.wheels import POCKETS
from controller.table import corrections
from controller.table.betting import Batch
from controller.table.events import Event
from controller.table.game_states import RedDogState, RouletteState
from controller.table.history import History
from controller.table.roulette_table import NO_SPINS_TO_VOID
from controller.table.settlement import halves, settle
from controller.table.spin import NoSpin, SpinJudge, ValidSpin, Verdict
from controller.table.state import TableState
from drivers.readings import Launched, Reading
from drivers.registry import WHEELS


class Objection(Exception):
    """A record is not what the rules give."""


class Auditor:
    def __init__(self, history: History) -> None:
        self._history = history
        self.doubtful: list[int] = []

    def examine(self, state: TableState, event: Event) -> None:
        if event["type"] != "round_corrected":
            _expect(event, round=state.round + (event["type"] == "round_opened"))
        self._money(state, event)
        if isinstance(state, RouletteState):
            _roulette(state, event)
            if _is_doubtful_today(state, event):
                self.doubtful.append(state.round)
        elif isinstance(state, RedDogState):
            _red_dog(state, event)

    def _money(self, state: TableState, event: Event) -> None:
        match event["type"]:
            case "configured":
                _require(not state.in_round, "changes the rules in mid-round")
                _expect(event["rules"], game=state.house.game, currency=state.house.currency)
            case "bought_in":
                _require(_is_amount(event["amount"]), "buys in for no positive whole amount")
            case "cashed_out":
                _expect(event, amount=max(0, state.ledger.balance("free", event["player"])))
            case "bets_accepted":
                batch = Batch(state)
                for bet in event["bets"]:
                    _require(_is_amount(bet["stake"]), f"takes bet {bet['id']!r} for no positive whole stake")
                    reason = batch.offer(bet["player"], state.rules.known_wager(bet["on"]), bet["stake"])
                    _require(not reason, f"takes bet {bet['id']!r}, which the rules refuse: {reason}")
            case "bet_withdrawn":
                on, stake = state.book.bets[event["player"]][event["bet"]]
                _expect(event, on=on, amount=stake * state.rules.known_wager(on).chip_count)
            case "decided":
                _decision(state, event)
            case "round_settled":
                settled = settle(state.rules, state.book, state.result or {}, state.prison, state.round)
                _expect(event, result=state.result, paid=sum(settled["payouts"].values()), **settled)
                _expect(event, staked=sum(state.book.stakes().values()))
            case "round_void":
                _expect(event, payouts=state.book.stakes(), paid=sum(state.book.stakes().values()))
            case "table_closed":
                _expect(event, payouts=halves(state.prison))
            case "round_corrected":
                _require(event["by"] and event["reason"], "names nobody, or no reason")
                _expect(
                    event,
                    **corrections.work_out(self._history, state.prison, event["round"], event["result"]),
                )


def _decision(state: TableState, event: Event) -> None:
    player, position, choice = event["player"], event["on"], event["choice"]
    total = state.book.total(position, player)
    _require(total and choice in state.rules.choices(position, state.so_far), "makes a choice not on offer")
    _require(player not in state.book.choices[position], "makes a second choice")
    _expect(event, amount=total, cost=total if choice == RAISE else 0)
    _require(choice != RAISE or total <= state.ledger.balance("free", player), "raises beyond the balance")


def _roulette(state: RouletteState, event: Event) -> None:
    settings = state.house.roulette
    match event["type"]:
        case "ball_launched":
            _require(state.no_spins < NO_SPINS_TO_VOID, "spins again after the third no spin")
        case "no_spin" if event["reason"] == "croupier":
            _require(event["by"], "names no croupier")
            _require(state.reading is None or state.unread, "cancels a spin whose pocket was read")
        case "no_spin" | "pocket_unread":
            verdict = _judge_again(state, event)
            _require(isinstance(verdict, NoSpin) and verdict.reason == event["reason"], _differs(verdict))
            waits = isinstance(verdict, NoSpin) and verdict.flew_well and settings.unread == "supervisor"
            _require(waits == (event["type"] == "pocket_unread"), "does not follow the unread setting")
        case "witnessed":
            _require(settings.dolly == "witness" and state.witnessed is None, "was not asked of a witness")
        case "result" if state.reading and settings.dolly == "witness" and not state.disputed:
            agreed = event["result"]["pocket"] == state.reading["pocket"] == state.witnessed
            _require(agreed, "is not the pocket that both the sensors and the witness gave")
        case "result" if state.reading:
            overruled = event["result"]["pocket"] != state.reading["pocket"]
            _require(event["by"], "names nobody who placed the dolly")
            _require(not overruled or (state.disputed and event["manual"]), "is not the pocket that was read")
            _require(not state.unread or event["reason"], "gives no reason for a pocket that was not read")
        case "result" | "pocket_read":
            confirmed_later = settings.dolly != "auto"
            _require(confirmed_later == (event["type"] == "pocket_read"), "does not follow the dolly setting")
            pocket = _pocket_in(event)
            _require(not event.get("early") or pocket == state.witnessed, "is early, and no witness agrees")
            verdict = _judge_again(state, event)
            same = isinstance(verdict, ValidSpin) and (verdict.pocket, verdict.rotations) == (
                pocket,
                event["rotations"],
            )
            _require(same, _differs(verdict))


def _pocket_in(event: Event) -> object:
    return event["pocket"] if event["type"] == "pocket_read" else event["result"]["pocket"]


def _judge_again(state: TableState, event: Event) -> Verdict | None:
    evidence = event["evidence"]
    readings = WHEELS[evidence["driver"]].reread(evidence, POCKETS[state.house.roulette.wheel])
    return _verdict(state, readings, event.get("early", False))


def _is_doubtful_today(state: TableState, event: Event) -> bool:
    if event["type"] not in ("result", "pocket_read") or "evidence" not in event:
        return False
    evidence = event["evidence"]
    readings = WHEELS[evidence["driver"]].second_look(evidence, POCKETS[state.house.roulette.wheel])
    if readings is None:
        return False
    verdict = _verdict(state, readings, early=True)
    return not isinstance(verdict, ValidSpin) or verdict.pocket != _pocket_in(event)


def _verdict(state: TableState, readings: list[Reading], early: bool) -> Verdict | None:
    judge = SpinJudge(state.house.roulette.min_rotations)
    verdict = next(filter(None, map(judge.read, [Launched(), *readings])), None)
    return verdict or (judge.likely if early else None)


def _differs(verdict: Verdict | None) -> str:
    if isinstance(verdict, ValidSpin):
        return f"differs from its evidence, which gives {verdict.pocket} after {verdict.rotations} rotations"
    return f"differs from its evidence, which gives {verdict.reason if verdict else 'no verdict'}"


def _red_dog(state: RedDogState, event: Event) -> None:
    match event["type"]:
        case "card" | "card_burnt":
            burnt = event["type"] == "card_burnt"
            card = parse_card(event["evidence"]["card"] if burnt else event["card"])
            _require(state.drawn.get(card, 0) < state.house.red_dog.decks, f"draws one {card} too many")
            _require(burnt == bool(state.burns_due), "burns a card that was due in the hand, or the reverse")
        case "result":
            _require(is_complete(state.cards), "ends a hand that is not complete")
            _expect(event, result=state.so_far)


def _is_amount(value: object) -> bool:
    return type(value) is int and value > 0


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise Objection(problem)


def _expect(event: Event, **right: object) -> None:
    for key, value in right.items():
        if event[key] != value:
            raise Objection(f"has {key} {event[key]!r:.200} where the rules give {value!r:.200}")
