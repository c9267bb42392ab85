"""Asks the wheel about itself on connecting, and judges the answers."""

import math
import re

from drivers.readings import DeviceFault, Reading, Send
from drivers.wheels.cammegh import messages

ANSWER_SECONDS = 2.0
TRIES = 3
USUAL_THRESHOLD = 2920
MAX_SPEED_CHANGE = 10.0  # the maker's default is 1.5; a wheel that read 20000.0 kept failing
WAITS_FOR_HOST = 2  # a bit of the mode

POCKETS, MODE, SPEED_CHANGE, THRESHOLD = "*T Z", "*O", "*T M", "*T N"
_ANSWERS = {
    POCKETS: re.compile(r"\*T z ([0-9]+)"),
    MODE: re.compile(r"\*O [0-9]+ [0-9]+ [0-9]+ ([0-9]+)"),
    SPEED_CHANGE: re.compile(r"\*T m (-?[0-9]+(?:\.[0-9]+)?)"),
    THRESHOLD: re.compile(r"\*T n ([0-9]+)"),
}


class Checks:
    """Answers carry no id and no checksum, so questions go one at a time and a bad answer is asked again."""

    def __init__(self, pockets: int, launch: bool) -> None:
        self._pockets = pockets
        self._launch = launch
        self._questions = list(_ANSWERS) if launch else []
        self._faults: dict[str, DeviceFault] = {}
        self._asked_at = -math.inf
        self._tries = 0

    @property
    def passed(self) -> bool:
        return not self._questions

    @property
    def fault(self) -> DeviceFault | None:
        return next(iter(self._faults.values()), None)

    def ask(self, now: float) -> list[Reading]:
        if self.passed or now - self._asked_at < ANSWER_SECONDS:
            return []
        question, readings = self._questions[0], []
        if self._tries >= TRIES and question not in self._faults:
            if question != POCKETS:
                self._done_with(question)
                return [messages.unanswered(question)]
            readings = self._report(question, messages.NOT_ANSWERING)
        self._asked_at, self._tries = now, self._tries + 1
        return [*readings, Send(f"{question}\r\n".encode())]

    def hear(self, line: str) -> list[Reading] | None:
        """What follows from an answer, or None if the line is not one."""
        for question, pattern in _ANSWERS.items():
            if match := pattern.fullmatch(line):
                return self._judge(question, match[1])
        return None

    def _judge(self, question: str, value: str) -> list[Reading]:
        if question == POCKETS and int(value) != self._pockets:
            return self._report(question, messages.wrong_wheel(f"has {value} pockets", self._pockets))
        if question == MODE and self._launch and not int(value) & WAITS_FOR_HOST:
            return self._report(question, messages.RUNS_BY_ITSELF)
        self._done_with(question)
        if question == SPEED_CHANGE and not 0 < float(value) <= MAX_SPEED_CHANGE:
            effect = "Spins may keep failing."
            return [
                messages.odd_parameter(
                    "wheel_speed_change", "largest rotor speed change (*T M)", value, "1.5", effect
                )
            ]
        if question == THRESHOLD and int(value) != USUAL_THRESHOLD:
            effect = "That a spin had three rotations rests on it."
            return [
                messages.odd_parameter(
                    "wheel_threshold", "speed threshold (*T N)", value, str(USUAL_THRESHOLD), effect
                )
            ]
        return []

    def _report(self, question: str, fault: DeviceFault) -> list[Reading]:
        if self._faults.get(question) == fault:
            return []
        if self._launch:  # a listener cannot ask again, so nothing would ever end its fault
            self._faults[question] = fault
            if question not in self._questions:
                self._questions.append(question)
        return [fault]

    def _done_with(self, question: str) -> None:
        self._faults.pop(question, None)
        if question in self._questions:
            self._questions.remove(question)
            self._asked_at, self._tries = -math.inf, 0
