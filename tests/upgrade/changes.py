"""The only ways in which the working tree may differ from a release."""

import re
from pathlib import Path

CHANGELOG = " ".join((Path(__file__).parents[2] / "CHANGELOG.md").read_text().split())

# Words from an entry in the changelog, and patterns for the differences that the entry announces.
ANNOUNCED = {
    "A pocket is paid only when the croupier's dolly agrees": [
        r"/(cammegh/table/rules|configurations/roulette.toml/roulette)/dolly was 'auto' and is 'croupier'",
        r"/.*/(rules|roulette)/unread was 'no_spin' and is 'supervisor'",
    ],
    "`pocket_read`, which holds the evidence, comes after the new event `dolly_placed`": [
        r"/cammegh result/(evidence|salt) is gone",
        r"/sensorhead dolly_disputed/request is gone",
    ],
    "instead of raising `no_card` or `too_many_scans`": [
        r'/.*/metrics/\w+\{code="too_many_scans"\} is gone',
    ],
    "A baccarat table has no `tableside_phase` series for `deciding`": [
        r'/(angel-eye|baccarat)/metrics/tableside_phase\{phase="deciding"\} is gone',
    ],
    "It is refused players, bets and `wheel-health`": [
        r"/.*/routes/get /v1/(players.*|bets/\{id\}|rounds/\{n\}/bets|wheel-health)/roles/viewer is gone",
    ],
    "get the code `staff_decision` in place of what somebody typed": [
        r"/[\w-]+/player/.*/reason was '.*' and is 'staff_decision'",
    ],
    "the `no_spins` test needs slightly more evidence": [
        r"/sensorhead/bias/tests/no_spins/evidence was 0\.\d+ and is 0\.\d+",
    ],
}


def unannounced(differences):
    patterns = [pattern for words, each in ANNOUNCED.items() if words in CHANGELOG for pattern in each]
    return sorted(each for each in differences if not any(re.fullmatch(p, each) for p in patterns))
