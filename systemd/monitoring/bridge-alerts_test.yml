# In each test one table is sick and one, which comes close, is well. Exactly one alert may fire.
rule_files: [bridge-alerts.yml]
evaluation_interval: 1m
tests:
  - name: TablesideBridgeDown
    interval: 1m
    input_series:
      - { series: 'up{job="tableside-bridge",table="sick"}', values: 1 0x9 }
      - { series: 'up{job="tableside-bridge",table="well"}', values: 1 0 1x9 }
    promql_expr_test:
      - expr: &firing count by (alertname, table) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{ labels: '{alertname="TablesideBridgeDown",table="sick"}', value: 1 }]
  - name: TablesideBridgeNotFollowing
    interval: 1m
    input_series:
      - { series: 'tableside_bridge_following{table="sick"}', values: 1 0x9 }
      - { series: 'tableside_bridge_following{table="well"}', values: 1 0 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: [{ labels: '{alertname="TablesideBridgeNotFollowing",table="sick"}', value: 1 }]
  - name: TablesidePaymentsLate
    interval: 1m
    input_series:
      - { series: 'tableside_bridge_oldest_due_seconds{table="sick"}', values: 0 61 }
      - { series: 'tableside_bridge_oldest_due_seconds{table="well"}', values: 0 60 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesidePaymentsLate",table="sick"}', value: 1 }]
  - name: TablesidePaymentsWaiting
    interval: 1m
    input_series:
      - { series: 'tableside_bridge_payments_waiting{table="sick"}', values: 0 1 }
      - { series: 'tableside_bridge_payments_waiting{table="well"}', values: 1 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesidePaymentsWaiting",table="sick"}', value: 1 }]
  - name: TablesideWalletFailing
    interval: 1m
    input_series:
      - { series: 'tableside_bridge_wallet_calls_total{table="sick",call="debit",answer="none"}', values: 0+6x10 }
      - { series: 'tableside_bridge_wallet_calls_total{table="sick",call="debit",answer="ok"}', values: 0+94x10 }
      - { series: 'tableside_bridge_wallet_calls_total{table="well",call="debit",answer="none"}', values: 0+4x10 }
      - { series: 'tableside_bridge_wallet_calls_total{table="well",call="debit",answer="refused"}', values: 0+96x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 8m
        exp_samples: [{ labels: '{alertname="TablesideWalletFailing",table="sick"}', value: 1 }]
  - name: TablesideBridgeBusy
    interval: 1m
    input_series:
      - { series: 'tableside_bridge_busy_total{table="sick",call="debit"}', values: 0x7 1 }
      - { series: 'tableside_bridge_busy_total{table="well",call="debit"}', values: 0 9x7 }
    promql_expr_test:
      - expr: *firing
        eval_time: 8m
        exp_samples: [{ labels: '{alertname="TablesideBridgeBusy",table="sick"}', value: 1 }]
