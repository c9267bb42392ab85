"""Whole tables under random faults, on a virtual clock, watched by a separate model.

A seed is one table's life. The production decoders, procedure, ledger and SQLite journal are fed the bytes of
a simulated wheel or shoe. A violation prints the last 40 records and the command that replays the seed.

People and devices are at their worst:

- Three players bet, withdraw, choose, cash out and retry, often late or beyond the limits. A supervisor
  voids, closes and corrects. Three restarts in ten change the rules.
- A roulette croupier taps a wrong number once in 100, is slow over 3 balls, and tries to call off another 3.
  A witness is wrong, late or silent one time in five. A hand touches three spins in ten.
- A sensor head is misaligned, loses sensors or watches a stiff bearing.
- A card reader silently gets one card in 100 wrong, which the croupier notices only when confirming the hand.
- Six serial devices in ten are behind a device server, which sends stale bytes on each new connection.

The faults are crashes on either side of a commit, lost and doubtful commits, full disks, unplugged, silent
and noisy lines, stalls of up to 30 s, clock steps of up to 400 days, an absent croupier, and restores.
A restore verifies the whole journal, so a seed makes backups only in its first 1,000 rounds.

The soak does not show everything:

- It has no threads, HTTP, serial ports or fsync. tests/soak/test_kills.py and tests/system cover those.
- The simulators and the model follow the same rules and protocol notes as the controller, so a misreading
  that all of them share would pass.
- Its supervisor always enters the truth, and voids a round whose ball the table never saw. Its croupier
  always sees where the ball first rests, and always compares the cards.
- It never plays `unread = "no_spin"`, and by default plays `"auto"` only on a wheel that launches its ball.
- Its play is not typical: timers are short, and zero comes about one spin in six.
"""
