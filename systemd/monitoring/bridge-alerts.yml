# Each alert has an entry in docs/operate/runbook.md, and a test: promtool test rules bridge-alerts_test.yml
groups:
  - name: tableside-bridge
    rules:
      - alert: TablesideBridgeDown
        expr: up{job="tableside-bridge"} == 0
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a bridge that does not answer, so nobody can bet or be paid."
          runbook: docs/operate/runbook.md#tablesidebridgedown
      - alert: TablesideBridgeNotFollowing
        expr: tableside_bridge_following == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a bridge that cannot read its transfers."
          runbook: docs/operate/runbook.md#tablesidebridgenotfollowing
      - alert: TablesidePaymentsLate
        expr: tableside_bridge_oldest_due_seconds > 60
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a payment that the wallet has not answered for over a minute."
          runbook: docs/operate/runbook.md#tablesidepaymentslate
      - alert: TablesidePaymentsWaiting
        expr: tableside_bridge_payments_waiting > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has payments that wait for a person."
          runbook: docs/operate/runbook.md#tablesidepaymentswaiting
      - alert: TablesideWalletFailing
        expr: >-
          sum without (call, answer) (rate(tableside_bridge_wallet_calls_total{answer="none"}[5m]))
          / sum without (call, answer) (rate(tableside_bridge_wallet_calls_total[5m])) > 0.05
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} gets no answer to over 5% of its calls to the wallet."
          runbook: docs/operate/runbook.md#tablesidewalletfailing
      - alert: TablesideBridgeBusy
        expr: sum without (call) (increase(tableside_bridge_busy_total[5m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has a bridge that is too busy to send every bet and balance to the wallet."
          runbook: docs/operate/runbook.md#tablesidebridgebusy
