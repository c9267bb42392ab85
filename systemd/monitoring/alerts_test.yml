# In each test one table is sick and one, which comes close, is well. Exactly one alert may fire.
rule_files: [alerts.yml]
evaluation_interval: 1m
# The counts come first, so that no alert lags a whole step behind them.
group_eval_order: [tableside-counts, tableside-service, tableside-device, tableside-play, tableside-storage, tableside-floor,
  tableside-spare, tableside-video]
tests:
  - name: TablesideDown
    interval: 1m
    input_series:
      - { series: 'up{job="tableside",table="sick"}', values: 1 0x9 }
      - { series: 'up{job="tableside",table="well"}', values: 1 0 1x9 }
    promql_expr_test:
      - expr: &firing count by (alertname, table) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{ labels: '{alertname="TablesideDown",table="sick"}', value: 1 }]
  - name: TablesideLoopHung
    interval: 1m
    input_series:
      - { series: 'tableside_loop_idle_seconds{table="sick"}', values: 0 5 }
      - { series: 'tableside_loop_idle_seconds{table="well"}', values: 0 4 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideLoopHung",table="sick"}', value: 1 }]
  - name: TablesideApiRestarted
    interval: 1m
    input_series:
      - { series: 'tableside_api_restarts_total{table="sick"}', values: 0 1x9 }
      - { series: 'tableside_api_restarts_total{table="well"}', values: 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideApiRestarted",table="sick"}', value: 1 }]
  - name: TablesideRestarting
    interval: 1m
    input_series:
      - { series: 'tableside_process_start_time_seconds{table="sick"}', values: 1 2 3 4x5 }
      - { series: 'tableside_process_start_time_seconds{table="well"}', values: 1 2x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideRestarting",table="sick"}', value: 1 }]
  - name: TablesideMemoryHigh
    interval: 1m
    input_series:
      - { series: 'tableside_process_resident_memory_bytes{table="sick"}', values: 2e9x20 }
      - { series: 'tableside_process_resident_memory_bytes{table="well"}', values: 2e9x9 1e8x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="TablesideMemoryHigh",table="sick"}', value: 1 }]
  - name: TablesideConfigChanged
    interval: 1m
    input_series:
      - { series: 'tableside_config_info{digest="a",table="sick"}', values: 1 1 stale }
      - { series: 'tableside_config_info{digest="b",table="sick"}', values: _ _ 1x9 }
      - { series: 'tableside_config_info{digest="a",table="well"}', values: 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideConfigChanged",table="sick"}', value: 1 }]
  - name: TablesideReloadFailed
    interval: 1m
    input_series:
      - { series: 'tableside_config_reload_failed{table="sick"}', values: 0 1 }
      - { series: 'tableside_config_reload_failed{table="well"}', values: 1 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideReloadFailed",table="sick"}', value: 1 }]
  - name: TablesideRestartNeeded
    interval: 1m
    input_series:
      - { series: 'tableside_config_keys_needing_restart{table="sick"}', values: 2x20 }
      - { series: 'tableside_config_keys_needing_restart{table="well"}', values: 2x9 0x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="TablesideRestartNeeded",table="sick"}', value: 1 }]
  - name: TablesideSoftwareChanged
    interval: 1m
    input_series:
      - { series: 'tableside_software_changed{table="sick"}', values: 0 1 }
      - { series: 'tableside_software_changed{table="well"}', values: 0 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideSoftwareChanged",table="sick"}', value: 1 }]
  - name: TablesideLinkDown
    interval: 1m
    input_series:
      - { series: 'tableside_link_up{table="sick"}', values: 1 0x9 }
      - { series: 'tableside_device_ready{table="sick"}', values: 1 0x9 }
      - { series: 'tableside_link_up{table="well"}', values: 1 1 1 0 }
      - { series: 'tableside_device_ready{table="well"}', values: 1 1 1 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: [{ labels: '{alertname="TablesideLinkDown",table="sick"}', value: 1 }]
  - name: TablesideDeviceNotReady
    interval: 1m
    input_series:
      - { series: 'tableside_link_up{table="sick"}', values: 1x9 }
      - { series: 'tableside_device_ready{table="sick"}', values: 1 0x9 }
      - { series: 'tableside_link_up{table="well"}', values: 1x9 }
      - { series: 'tableside_device_ready{table="well"}', values: 1 0 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: [{ labels: '{alertname="TablesideDeviceNotReady",table="sick"}', value: 1 }]
  - name: TablesideLinkFlapping
    interval: 1m
    input_series:
      - { series: 'tableside_link_connections_total{table="sick"}', values: 1+1x10 }
      - { series: 'tableside_link_connections_total{table="well"}', values: 1 2x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: [{ labels: '{alertname="TablesideLinkFlapping",table="sick"}', value: 1 }]
  - name: TablesideLineNoisy
    interval: 1m
    input_series:
      - { series: 'tableside_frames_total{status="ok",table="sick"}', values: 0+500x15 }
      - { series: 'tableside_frames_total{status="corrupt",table="sick"}', values: 0+10x15 }
      - { series: 'tableside_frames_total{status="ok",table="well"}', values: 0+500x15 }
      - { series: 'tableside_frames_total{status="corrupt",table="well"}', values: 0+2x15 }
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="TablesideLineNoisy",table="sick"}', value: 1 }]
  - name: TablesideSensorFailing
    interval: 1m
    input_series:
      - { series: 'tableside_sensor_health{sensor="R1",table="sick"}', values: 1 0.89 0.9x9 }
      - { series: 'tableside_sensor_health{sensor="R1",table="well"}', values: 1 0.9x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideSensorFailing",table="sick"}', value: 1 }]
  - name: TablesideSensorOutOfPlace
    interval: 1m
    input_series:
      - { series: 'tableside_sensor_drift_pockets{sensor="P1",table="sick"}', values: 0 -0.25x9 }
      - { series: 'tableside_sensor_drift_pockets{sensor="P1",table="well"}', values: 0 -0.2 0.2x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideSensorOutOfPlace",table="sick"}', value: 1 }]
  - name: TablesideBearingDrags
    interval: 1m
    input_series:
      - { series: 'tableside_bearing_drag_ratio{table="sick"}', values: 0 0.006x9 }
      - { series: 'tableside_bearing_drag_ratio{table="well"}', values: 0 0.005x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideBearingDrags",table="sick"}', value: 1 }]
  - name: TablesideShoeFailing
    interval: 1m
    input_series:
      - { series: 'tableside_sensor_health{sensor="shoe",table="sick"}', values: 1 0.8x9 }
      - { series: 'tableside_sensor_health{sensor="shoe",table="well"}', values: 1 0.9x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideShoeFailing",table="sick"}', value: 1 }]
  - name: TablesideUnreadSpins
    interval: 1m
    input_series:
      - { series: 'tableside_unread_spins_total{table="sick"}', values: 0 1 2 3x9 }
      - { series: 'tableside_unread_spins_total{table="well"}', values: 0 1 2x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideUnreadSpins",table="sick"}', value: 1 }]
  - name: TablesideDisplayDown
    interval: 1m
    input_series:
      - { series: 'tableside_display_up{table="sick"}', values: 1 0x9 }
      - { series: 'tableside_display_up{table="well"}', values: 0 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: [{ labels: '{alertname="TablesideDisplayDown",table="sick"}', value: 1 }]
  - name: TablesideFault
    interval: 1m
    input_series:
      - { series: 'tableside_fault_active{code="silent",table="sick"}', values: 0 1x9 }
      - { series: 'tableside_fault_active{code="silent",table="well"}', values: 0 1 0x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: [{ labels: '{alertname="TablesideFault",table="sick"}', value: 1 }]
  - name: TablesideVoidAfterBetsClosed
    interval: 1m
    input_series:
      - { series: 'tableside_fault_needs_supervisor{table="sick"}', values: 0 1 }
      - { series: 'tableside_fault_needs_supervisor{table="well"}', values: 0 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideVoidAfterBetsClosed",table="sick"}', value: 1 }]
  - name: TablesideRepeatedFaults
    interval: 1m
    input_series:
      - { series: 'tableside_faults_total{code="silent",table="sick"}', values: 0x9 2x20 }
      - { series: 'tableside_faults_total{code="device_lost",table="sick"}', values: 0x9 1x20 }
      - { series: 'tableside_faults_total{code="silent",table="well"}', values: 0x9 1x20 }
      - { series: 'tableside_faults_total{code="device_lost",table="well"}', values: 0x9 1x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: [{ labels: '{alertname="TablesideRepeatedFaults",table="sick"}', value: 1 }]
  - name: TablesideNotice
    interval: 1m
    input_series:
      - { series: 'tableside_notices_total{code="sensor_silent",table="sick"}', values: 0 1x9 }
      - { series: 'tableside_notices_total{code="self_test_passed",table="sick"}', values: 0x9 }
      - { series: 'tableside_notices_total{code="sensor_silent",table="well"}', values: 0x9 }
      - { series: 'tableside_notices_total{code="self_test_passed",table="well"}', values: 0 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideNotice",table="sick"}', value: 1 }]
  - name: TablesideDollyDisputed
    interval: 1m
    input_series:
      - { series: 'tableside_dolly_disputed{table="sick"}', values: 0 1 }
      - { series: 'tableside_dolly_disputed{table="well"}', values: 1 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideDollyDisputed",table="sick"}', value: 1 }]
  - name: TablesideResultCorrected
    interval: 1m
    input_series:
      - { series: 'tableside_corrections_total{table="sick"}', values: 0 1x9 }
      - { series: 'tableside_corrections_total{table="well"}', values: 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideResultCorrected",table="sick"}', value: 1 }]
  - name: TablesideManualEntry
    interval: 1m
    input_series:
      - { series: 'tableside_manual_entries_total{table="sick"}', values: 0 1x9 }
      - { series: 'tableside_manual_entries_total{table="well"}', values: 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideManualEntry",table="sick"}', value: 1 }]
  - name: TablesideManyNoSpins
    interval: 1m
    input_series:
      - { series: 'tableside_rounds_total{status="settled",table="sick"}', values: 0+1x30 }
      - { series: 'tableside_no_spins_total{reason="ball_lost",table="sick"}', values: 0x9 8x20 }
      - { series: 'tableside_rounds_total{status="settled",table="well"}', values: 0+1x30 }
      - { series: 'tableside_no_spins_total{reason="ball_lost",table="well"}', values: 0x9 4x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: [{ labels: '{alertname="TablesideManyNoSpins",table="sick"}', value: 1 }]
  - name: TablesideManyMisreads
    interval: 1m
    input_series:
      - { series: 'tableside_cards_total{use="dealt",table="sick"}', values: 0+4x30 }
      - { series: 'tableside_misreads_total{table="sick"}', values: 0+1x30 }
      - { series: 'tableside_cards_total{use="dealt",table="well"}', values: 0+4x30 }
      - { series: 'tableside_misreads_total{table="well"}', values: 0x9 5x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: [{ labels: '{alertname="TablesideManyMisreads",table="sick"}', value: 1 }]
  - name: TablesideUnshuffled
    interval: 1m
    input_series:
      - { series: 'tableside_notices_total{code="unshuffled",table="sick"}', values: 0 1x9 }
      - { series: 'tableside_notices_total{code="unshuffled",table="well"}', values: 0x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideUnshuffled",table="sick"}', value: 1 }]
  - name: TablesideWheelBiased
    interval: 1m
    input_series:
      - { series: 'tableside_bias_alarm{test="pockets",table="sick"}', values: 0 1 }
      - { series: 'tableside_bias_alarm{test="pockets",table="well"}', values: 0 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideWheelBiased",table="sick"}', value: 1 }]
  - name: TablesideFeedRepeats
    interval: 1m
    input_series:
      - { series: 'tableside_feed_fault{table="sick"}', values: 0 1 }
      - { series: 'tableside_feed_fault{table="well"}', values: 0 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideFeedRepeats",table="sick"}', value: 1 }]
  - name: TablesideJournalUnwritable
    interval: 1m
    input_series:
      - { series: 'tableside_journal_writable{table="sick"}', values: 1 0 }
      - { series: 'tableside_journal_writable{table="well"}', values: 1 1 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideJournalUnwritable",table="sick"}', value: 1 }]
  - name: TablesideDiskLow
    interval: 1m
    input_series:
      - { series: 'tableside_disk_free_bytes{table="sick"}', values: 1e9x9 }
      - { series: 'tableside_disk_min_free_bytes{table="sick"}', values: 1e8x9 }
      - { series: 'tableside_disk_free_bytes{table="well"}', values: 2e9x9 }
      - { series: 'tableside_disk_min_free_bytes{table="well"}', values: 1e8x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideDiskLow",table="sick"}', value: 1 }]
  - name: TablesideDiskFilling
    interval: 1m
    input_series:
      - { series: 'tableside_disk_free_bytes{table="sick"}', values: 20000000000-20000000x70 }
      - { series: 'tableside_disk_min_free_bytes{table="sick"}', values: 1e8x70 }
      - { series: 'tableside_disk_free_bytes{table="well"}', values: 20000000000-1000000x70 }
      - { series: 'tableside_disk_min_free_bytes{table="well"}', values: 1e8x70 }
    promql_expr_test:
      - expr: *firing
        eval_time: 70m
        exp_samples: [{ labels: '{alertname="TablesideDiskFilling",table="sick"}', value: 1 }]
  - name: TablesideSlowCommits
    interval: 1m
    input_series:
      - { series: 'tableside_commit_seconds_bucket{le="0.25",table="sick"}', values: 0+90x10 }
      - { series: 'tableside_commit_seconds_bucket{le="0.5",table="sick"}', values: 0+100x10 }
      - { series: 'tableside_commit_seconds_bucket{le="+Inf",table="sick"}', values: 0+100x10 }
      - { series: 'tableside_commit_seconds_bucket{le="0.25",table="well"}', values: 0+100x10 }
      - { series: 'tableside_commit_seconds_bucket{le="0.5",table="well"}', values: 0+100x10 }
      - { series: 'tableside_commit_seconds_bucket{le="+Inf",table="well"}', values: 0+100x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: [{ labels: '{alertname="TablesideSlowCommits",table="sick"}', value: 1 }]
  - name: TablesideRecorderDropping
    interval: 1m
    input_series:
      - { series: 'tableside_recorder_dropped_total{table="sick"}', values: 0 7x9 }
      - { series: 'tableside_recorder_dropped_total{table="well"}', values: 7x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideRecorderDropping",table="sick"}', value: 1 }]
  - name: TablesideClockDoubtful
    interval: 1m
    input_series:
      - { series: 'tableside_clock_behind_seconds{table="behind"}', values: 0 1209600x9 }
      - { series: 'tableside_clock_timestamp_seconds{table="ahead"}', values: 283824000+60x10 }
      - { series: 'tableside_clock_behind_seconds{table="well"}', values: 1209600 1209600 0x8 }
      - { series: 'tableside_clock_timestamp_seconds{table="well"}', values: 2+60x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="TablesideClockDoubtful",table="behind"}', value: 1 }
          - { labels: '{alertname="TablesideClockDoubtful",table="ahead"}', value: 1 }
  - name: TablesideBackupOld
    interval: 1m
    input_series: # the test begins at time 0, so -129600 is 36 hours before it
      - { series: 'tableside_last_backup_timestamp_seconds{table="sick"}', values: -129601 0 }
      - { series: 'tableside_process_start_time_seconds{table="sick"}', values: -129550 -129550 }
      - { series: 'tableside_last_backup_timestamp_seconds{table="well"}', values: -129000 0 }
      - { series: 'tableside_process_start_time_seconds{table="well"}', values: -129000 -129000 }
    promql_expr_test:
      - expr: *firing
        eval_time: 0m
        exp_samples: &last_backup [{ labels: '{alertname="TablesideBackupOld",table="sick"}', value: 1 }]
      - expr: *firing
        eval_time: 1m
        exp_samples: *last_backup
  - name: TablesideVerifyFailed
    interval: 1m
    input_series:
      - { series: 'tableside_verify_failed{table="sick"}', values: 0 1 }
      - { series: 'tableside_verify_failed{table="well"}', values: 1 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideVerifyFailed",table="sick"}', value: 1 }]
  - name: TablesideVerifyOld
    interval: 1m
    input_series: # the test begins at time 0, so -129600 is 36 hours before it
      - { series: 'tableside_last_verified_timestamp_seconds{table="sick"}', values: -129601 0 }
      - { series: 'tableside_process_start_time_seconds{table="sick"}', values: -129550 -129550 }
      - { series: 'tableside_last_verified_timestamp_seconds{table="well"}', values: -129000 0 }
      - { series: 'tableside_process_start_time_seconds{table="well"}', values: -129000 -129000 }
    promql_expr_test:
      - expr: *firing
        eval_time: 0m
        exp_samples: &last_verified [{ labels: '{alertname="TablesideVerifyOld",table="sick"}', value: 1 }]
      - expr: *firing
        eval_time: 1m
        exp_samples: *last_verified
  - name: TablesideFloorLagging
    interval: 1m
    input_series:
      - { series: 'tableside_floor_lag_seconds{table="sick"}', values: 0 30 90 }
      - { series: 'tableside_floor_lag_seconds{table="well"}', values: 0 30 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: [{ labels: '{alertname="TablesideFloorLagging",table="sick"}', value: 1 }]
  - name: TablesideBrokerDown
    interval: 1m
    input_series:
      - { series: 'tableside_floor_connected{table="sick"}', values: 1 0x9 }
      - { series: 'tableside_floor_connected{table="well"}', values: 1 0 0 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="TablesideBrokerDown",table="sick"}', value: 1 }]
  - name: TablesideFloorDiverged
    interval: 1m
    input_series:
      - { series: 'tableside_floor_diverged{table="sick"}', values: 0 1 }
      - { series: 'tableside_floor_diverged{table="well"}', values: 0 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: [{ labels: '{alertname="TablesideFloorDiverged",table="sick"}', value: 1 }]
  - name: TablesideReplicaLagging
    interval: 1m
    input_series:
      - { series: 'tableside_replica_lag_seconds{table="sick"}', values: 0 40x9 }
      - { series: 'tableside_replica_lag_seconds{table="well"}', values: 0 20 0x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples: [{ labels: '{alertname="TablesideReplicaLagging",table="sick"}', value: 1 }]
  - name: TablesidePlayingWithoutReplica
    interval: 1m
    input_series:
      - { series: 'tableside_replica_played_on{table="sick"}', values: 0 1x9 }
      - { series: 'tableside_replica_played_on{table="well"}', values: 0x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples: [{ labels: '{alertname="TablesidePlayingWithoutReplica",table="sick"}', value: 1 }]
  - name: TablesideNoSpare
    interval: 1m
    input_series:
      - { series: 'tableside_spare_ready{table="sick"}', values: 1 0x9 }
      - { series: 'tableside_spare_ready{table="well"}', values: 1 0 0 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples: [{ labels: '{alertname="TablesideNoSpare",table="sick"}', value: 1 }]
  - name: TablesideVideoNotRecording
    interval: 1m
    input_series:
      - { series: 'tableside_video_recording{table="sick"}', values: 1 0x9 }
      - { series: 'tableside_video_recording{table="well"}', values: 1 0 1x9 }
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples: [{ labels: '{alertname="TablesideVideoNotRecording",table="sick"}', value: 1 }]
  - name: TablesideClipsWaiting
    interval: 1m
    input_series:
      - { series: 'tableside_clips_waiting{table="sick"}', values: 0 1x20 }
      - { series: 'tableside_clips_waiting{table="well"}', values: 0 1 1 0x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 12m
        exp_samples: [{ labels: '{alertname="TablesideClipsWaiting",table="sick"}', value: 1 }]
  - name: TablesideClipMissing
    interval: 1m
    input_series:
      - { series: 'tableside_clips_missing_total{table="sick"}', values: 0 0 1x9 }
      - { series: 'tableside_clips_missing_total{table="well"}', values: 0x11 }
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples: [{ labels: '{alertname="TablesideClipMissing",table="sick"}', value: 1 }]
