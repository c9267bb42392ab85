"""What staff are told. Every warning bit and self-test code has its own words."""

from drivers.readings import DeviceFault, Notice

BALL_NOT_SENSED = DeviceFault(
    "ball_not_sensed",
    "The wheel has not sensed the ball for over 5 s (warning bit 1). It may have left the wheel.",
    "Find the ball and put it back. If it is there, clean the sensor windows in the rim.",
)
SAME_DIRECTION = Notice(
    "wrong_direction",
    "The ball ran the same way as the rotor (warning bit 2). Spin it against the rotor; "
    "if an automatic wheel keeps doing this, have its launch jets checked.",
)
SENSOR_OR_MOTOR = DeviceFault(
    "wheel_hardware",
    "The wheel reports a sensor or motor fault (warning bit 4) and powers down.",
    "Clear the rotor of obstacles and run the wheel's self-test, or switch the wheel off and on.",
)
LAUNCH_RETRYING = Notice(
    "launch_retrying",
    "A launch failed and the wheel is trying again (warning bit 8). If it goes on, look for a stuck ball.",
)
LAUNCH_FAILED = DeviceFault(
    "launch_failed",
    "The wheel keeps failing to launch the ball (warning bit 8). Usually the ball is stuck or missing.",
    "Free or replace the ball, and check the launcher and its air supply.",
)
STOPPED_IN_SPIN = DeviceFault(
    "wheel_stopped",
    "The wheel stopped in the middle of a spin. It does so on a power cut, a stop command or its own fault.",
    "Check the ball and the wheel's power, then start the wheel again.",
)
NOT_ANSWERING = DeviceFault(
    "wheel_not_answering",
    "The wheel does not say how many pockets it has. Usually the wire that carries commands is broken.",
    "Check that the cable is a whole null-modem cable, or remove launch = true from [wheel].",
)
RUNS_BY_ITSELF = DeviceFault(
    "wheel_mode",
    "The wheel is set to launch by itself, and would not wait for bets to close.",
    "Have mode bit 2 set on the wheel (mode 1159), or remove launch = true from [wheel].",
)
SELF_TEST_PASSED = Notice("self_test_passed", "The wheel passed its self-test.")

_SELF_TESTS = {
    1: ("hardware", "found a hardware fault", "Have the wheel's control board serviced"),
    2: ("no_ball", "found no ball", "Put the ball in a pocket"),
    3: ("ball_position", "could not find the ball's pocket", "Seat the ball and clean the pockets"),
    4: ("direction", "saw the rotor turn the wrong way", "Have the motor and encoder wiring checked"),
    5: ("motor", "could not drive the rotor", "Clear the rotor of obstacles and have the motor checked"),
    6: ("encoder", "got no sound signal from the rotor's encoder", "Have the encoder cleaned or replaced"),
    100: ("timeout", "ran out of time", "Check that the rotor turns freely"),
}
for _n in (1, 2, 3):
    _SELF_TESTS[10 + _n] = (
        f"sensor_{_n}_stuck",
        f"found sensor {_n} stuck on",
        f"Remove whatever covers sensor {_n} or shines into it",
    )
    _SELF_TESTS[20 + _n] = (
        f"sensor_{_n}_blind",
        f"found that sensor {_n} sees nothing",
        f"Clean the window of sensor {_n} and check its lead",
    )


def self_test_failed(code: int) -> DeviceFault:
    name, finding, remedy = _SELF_TESTS.get(code, ("failed", "failed", "Give this code to the wheel's maker"))
    return DeviceFault(
        f"self_test_{name}",
        f"The wheel's self-test {finding} (code {code}).",
        f"{remedy}, then switch the wheel off and on.",
    )


def wrong_wheel(finding: str, pockets: int) -> DeviceFault:
    return DeviceFault(
        "wrong_wheel",
        f"The wheel {finding}, but the table is set up for {pockets} pockets.",
        "Set roulette.wheel to the kind of wheel that is connected.",
    )


def command_ignored(what: str, tries: int) -> DeviceFault:
    return DeviceFault(
        f"wheel_{what}_ignored",
        f"The wheel was told {tries} times to {what}, and its state did not follow.",
        "Check that no other program commands the wheel, then switch it off and on.",
    )


def odd_parameter(code: str, name: str, value: str, usual: str, effect: str) -> Notice:
    return Notice(
        code,
        f"The wheel's {name} is {value}, where {usual} is usual. {effect} Have it checked.",
    )


def unanswered(question: str) -> Notice:
    return Notice("wheel_unchecked", f"The wheel does not answer {question}, so that setting is unchecked.")
