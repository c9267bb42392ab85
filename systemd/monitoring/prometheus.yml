# A whole configuration for Prometheus. Into one that exists, copy `rule_files` and the job.
global:
  evaluation_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: tableside # the alerts and dashboards look for this name
    scrape_interval: 5s
    static_configs:
      # One entry a table: its metrics.listen, and the name that alerts and dashboards call it by.
      - targets: ["127.0.0.1:9750"]
        labels: { table: roulette-1 }
