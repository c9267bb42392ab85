"""`make bench`: the real service, measured against floors taken in the same run.

The benchmark drives `tableside run` through its pty and HTTP, with every commit durable. The first run takes
about 20 minutes and 2 GB of disk. ONLY picks some of the parts:

- bets, correction, scale: a seeded mix of bets from 2,000 players, in batches of 1,000 sent one after
  another. The time for 100,000 is the median of seven rounds. The floor is bare SQLite in 100 commits.
- latency, load: from a sensor's last byte to the event. The load is two batch senders and 200 subscribers.
- crowd: each player holds a token and a stream with `table=true`, and requests share at most 4,000
  connections. A figure is the median of three rounds. "Told" runs from the last sensor byte to the last
  player's `round_settled`. This part also draws build/bench/crowd.svg, which the manual shows.
- rush: taps, choices, reconnections, and an overload in which 20,000 players bet without a pause for 15 s.
- audience: the shipped nginx with TLS, and three nats-server nodes. Each gateway must get every event once.
- start, idle: start-up time, and processor use and memory. Memory is the sum of the table's process and the
  API's, so shared pages count twice.
"""
