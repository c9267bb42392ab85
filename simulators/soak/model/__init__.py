"""What should have happened. Nothing here imports the controller or a driver, so they check each other.

The model has its own layout and pay tables. It takes amounts from the requests as they were sent, and results
from the simulated hardware. It makes a correction by playing history again. It checks that:

- after every step, each account equals the model's;
- every reply matches what is on disk, a retry gets the same reply, and a refusal changes nothing;
- every bet and choice is taken once, within the limits, and before the timer, a card or a launch;
- every result is the true pocket or hand, has a second source or a supervisor's word, and is settled once;
- only a supervisor calls off a landed ball, or settles a doubtful spin or hand;
- baccarat's burns, third cards and bead plate follow the rules;
- a fault stops play, and no money leaves a restored table until a supervisor has acted;
- nothing that a device server kept closes bets or decides a round;
- every 300 steps, when the faults pause, a whole round is paid within ten minutes;
- `verify` accepts the journal of every tenth seed.

A controller cannot know of a launch at once. A sensor head is allowed 1.5 s and a Cammegh wheel no time, and
both get 2 s more on a line that was just cut or noisy, or while a rim sensor is blind.

No table can catch the following, so they are counted and printed but are not violations: both sources naming
the same wrong pocket, a barely valid spin that lost passes to noise, a ball placed by hand and called off
within 2 s of its last pass, and a stake that followed a card which the reader missed without trace.
"""
