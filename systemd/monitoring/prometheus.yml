# A whole configuration for Prometheus. Into one that exists, copy `rule_files` and the jobs.
global:
  evaluation_interval: 5s

rule_files:
  - alerts.yml
  - bridge-alerts.yml

scrape_configs:
  - job_name: tableside # the alerts and dashboards look for this name
    scrape_interval: 5s
    static_configs:
      # One entry a table: its metrics.listen, and the name that alerts and dashboards call it by.
      - targets: ["127.0.0.1:9750"]
        labels: { table: roulette-1 }
  - job_name: tableside-bridge
    scrape_interval: 5s
    static_configs:
      # One entry for each table that plays from an operator's wallet: its bridge's metrics.listen.
      # - targets: ["127.0.0.1:9760"]
      #   labels: { table: roulette-1 }
