"""Every code that a table can report, so that each one's series exists before it first happens.

Prometheus cannot see a counter rise from nothing. A test holds these lists to the source.
"""

from controller.core.game import Game

# Each with its cause and remedy, for the manual.
NO_SPIN_REASONS = {
    "too_few_rotations": "The ball made too few laps. Spin harder, or clean the rim's sensors.",
    "same_direction": "The ball and the rotor turned the same way. Spin against the rotor.",
    "rotor_stopped": "The rotor was not turning. If it was, check the zero's sensors.",
    "ball_lost": "The ball was not found in a pocket. If it was in one, check the pocket sensors.",
    "unreadable": "The sensors named no one pocket. Clean them and calibrate.",
    "croupier": "The croupier called it. Their note is in the journal.",
}

_SELF_TESTS = [
    *"hardware no_ball ball_position direction motor encoder timeout failed".split(),
    *(f"sensor_{number}_{state}" for number in (1, 2, 3) for state in ("stuck", "blind")),
]

# By where they come from: every table, or a driver. Each game lists its own.
FAULTS = {
    "table": [
        *"restart restored shutdown device_lost disk_full journal_failed internal_error".split(),
        *"driver_failed replica_away taken_over replica_conflict".split(),
    ],
    "sensorhead": "head_restarted sensor_stuck".split(),
    "cammegh": [
        *"ball_not_sensed launch_failed wrong_wheel".split(),
        *"wheel_hardware wheel_stopped wheel_not_answering wheel_mode".split(),
        *(f"wheel_{command}_ignored" for command in ("start", "stop", "restart", "launch")),
        *(f"self_test_{finding}" for finding in _SELF_TESTS),
    ],
    "angeleye": "shoe_restarted hand_abandoned".split(),
}
NOTICES = {
    "table": ["software_changed", "clock_set_back"],
    "sensorhead": "head_started sensor_covered sensor_silent stations_disagree stiff_bearing".split(),
    "cammegh": (
        "wrong_direction launch_retrying self_test_passed wheel_unchecked wheel_speed_change wheel_threshold"
    ).split(),
    "zebra_ssi": ["ssi_raw_text"],
    "beetek": "shoe_warning shoe_message".split(),
    "angeleye": [
        *"shoe_started shoe_key shoe_setting shoe_message shoe_messages_lost shoe_line_noise".split(),
        *"shoe_card_unread shoe_overdraw shoe_button shoe_card_pushed_back shoe_wrong_cards".split(),
        *"shoe_slow_draw shoe_error shoe_card_outside_play".split(),
    ],
    "barcode": "scan_no_ending scan_only_nuls".split(),
    "hid_keyboard": "keyboard_layout keyboard_alt_keypad scan_no_ending".split(),
}


def fault_codes(game: Game, driver: str) -> list[str]:
    return [*FAULTS["table"], *game.faults, *FAULTS.get(driver, [])]


def notice_codes(game: Game, driver: str) -> list[str]:
    """A fault that finds the table closed, or locked already, is written down as a notice."""
    return [*NOTICES["table"], *game.notices, *NOTICES.get(driver, []), *fault_codes(game, driver)]
