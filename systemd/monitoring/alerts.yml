# Each alert has an entry in docs/operate/runbook.md, and a test: promtool test rules alerts_test.yml
groups:
  # Use tableside:counted:10m{counter="NAME"} in place of increase(NAME[10m]), here and in the dashboards.
  # increase() misses what was counted before a start's first scrape, and a restart that brings a counter back to
  # its old value. So each run of the service gets series of its own, told apart by the label `started`.
  - name: tableside-counts
    interval: 5s # a run is seen only if these rules are evaluated while it lasts
    rules:
      - record: tableside:start
        expr: >-
          count_values without () ("started", tableside_process_start_time_seconds)
          * ignoring (started) group_left tableside_process_start_time_seconds
      # The second half keeps the counters of a system that does not report when a process started.
      - record: tableside:count_by_start
        expr: >-
          label_replace({__name__=~"tableside_.+_total"}, "counter", "$1", "__name__", "(.+)")
            * on (job, instance, table) group_left (started)
            count_values without () ("started", tableside_process_start_time_seconds)
          or ignoring (started) label_replace({__name__=~"tableside_.+_total"}, "counter", "$1", "__name__", "(.+)")
      # All that a run has counted is new if it began within the window: by its own clock, or, since that may be
      # wrong, because an earlier run was seen there. For an older run, increase() is right.
      - record: tableside:counted:10m
        expr: >-
          sum without (started) (
            max_over_time(tableside:count_by_start[10m]) and on (job, instance, table, started) (
              max_over_time(tableside:start[10m]) > time() - 600
              or max_over_time(tableside:start[10m])
                > ignoring (started) group_left min_over_time(tableside_process_start_time_seconds[10m])
            )
            or increase(tableside:count_by_start[10m])
          )
      - record: tableside:counted:15m
        expr: >-
          sum without (started) (
            max_over_time(tableside:count_by_start[15m]) and on (job, instance, table, started) (
              max_over_time(tableside:start[15m]) > time() - 900
              or max_over_time(tableside:start[15m])
                > ignoring (started) group_left min_over_time(tableside_process_start_time_seconds[15m])
            )
            or increase(tableside:count_by_start[15m])
          )
      - record: tableside:counted:30m
        expr: >-
          sum without (started) (
            max_over_time(tableside:count_by_start[30m]) and on (job, instance, table, started) (
              max_over_time(tableside:start[30m]) > time() - 1800
              or max_over_time(tableside:start[30m])
                > ignoring (started) group_left min_over_time(tableside_process_start_time_seconds[30m])
            )
            or increase(tableside:count_by_start[30m])
          )

  - name: tableside-service
    rules:
      - alert: TablesideDown
        expr: up{job="tableside"} == 0
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} does not answer."
          runbook: docs/operate/runbook.md#tablesidedown
      - alert: TablesideLoopHung
        expr: tableside_loop_idle_seconds >= 5
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a hung table loop."
          runbook: docs/operate/runbook.md#tablesideloophung
      - alert: TablesideApiRestarted
        expr: sum without (counter) (tableside:counted:15m{counter="tableside_api_restarts_total"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} had to start its API again."
          runbook: docs/operate/runbook.md#tablesideapirestarted
      - alert: TablesideRestarting
        expr: changes(tableside_process_start_time_seconds[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} keeps restarting."
          runbook: docs/operate/runbook.md#tablesiderestarting
      - alert: TablesideMemoryHigh
        expr: tableside_process_resident_memory_bytes > 1e9
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} uses over 1 GB of memory."
          runbook: docs/operate/runbook.md#tablesidememoryhigh
      - alert: TablesideConfigChanged
        expr: count by (table, instance) (last_over_time(tableside_config_info[15m])) > 1
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.table }} has other settings than before."
          runbook: docs/operate/runbook.md#tablesideconfigchanged
      - alert: TablesideReloadFailed
        expr: tableside_config_reload_failed == 1
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} refused its configuration, and plays on with the old one."
          runbook: docs/operate/runbook.md#tablesidereloadfailed
      - alert: TablesideRestartNeeded
        expr: tableside_config_keys_needing_restart > 0
        for: 15m
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.table }} has changed settings that wait for a restart."
          runbook: docs/operate/runbook.md#tablesiderestartneeded
      - alert: TablesideSoftwareChanged
        expr: tableside_software_changed == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has installed files that differ from those it started with."
          runbook: docs/operate/runbook.md#tablesidesoftwarechanged

  - name: tableside-device
    rules:
      - alert: TablesideLinkDown
        expr: tableside_link_up == 0
        for: 10s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has lost its wheel or shoe."
          runbook: docs/operate/runbook.md#tablesidelinkdown
      - alert: TablesideDeviceNotReady
        expr: tableside_device_ready == 0 and tableside_link_up == 1
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has an open port, but its device is silent or faulty."
          runbook: docs/operate/runbook.md#tablesidedevicenotready
      - alert: TablesideLinkFlapping
        expr: >- # each start opens the port once, which is no flapping
          sum without (counter) (tableside:counted:15m{counter="tableside_link_connections_total"}) > 3
          unless sum without (counter) (tableside:counted:15m{counter="tableside_link_connections_total"})
            - changes(tableside_process_start_time_seconds[15m]) <= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} keeps losing and finding its device."
          runbook: docs/operate/runbook.md#tablesidelinkflapping
      - alert: TablesideLineNoisy
        expr: >-
          sum without (counter, status) (tableside:counted:15m{counter="tableside_frames_total",status=~"corrupt|lost"})
          > 10 + 0.01 * sum without (counter, status) (tableside:counted:15m{counter="tableside_frames_total"})
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} loses over 1% of its device's messages."
          runbook: docs/operate/runbook.md#tablesidelinenoisy
      # These four look back ten minutes, so that a figure near its threshold gives one alert and not many.
      - alert: TablesideSensorFailing
        expr: min_over_time(tableside_sensor_health{sensor!="shoe"}[10m]) < 0.9
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has a failing sensor, {{ $labels.sensor }}. Clean it, and check its aim and its lead."
          runbook: docs/operate/runbook.md#tablesidesensorfailing
      - alert: TablesideSensorOutOfPlace
        expr: >-
          max_over_time(tableside_sensor_drift_pockets[10m]) >= 0.25
          or min_over_time(tableside_sensor_drift_pockets[10m]) <= -0.25
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has sensor {{ $labels.sensor }} out of place. Tighten it, and calibrate."
          runbook: docs/operate/runbook.md#tablesidesensoroutofplace
      - alert: TablesideBearingDrags
        expr: max_over_time(tableside_bearing_drag_ratio[10m]) >= 0.006
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has a rotor that slows too fast. Have its bearing serviced."
          runbook: docs/operate/runbook.md#tablesidebearingdrags
      - alert: TablesideShoeFailing
        expr: min_over_time(tableside_sensor_health{sensor="shoe"}[10m]) < 0.9
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has a failing shoe. Clean its reader, and replace worn cards."
          runbook: docs/operate/runbook.md#tablesideshoefailing
      - alert: TablesideUnreadSpins
        expr: sum without (counter) (tableside:counted:30m{counter="tableside_unread_spins_total"}) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has had three unread spins in half an hour. Run tableside doctor."
          runbook: docs/operate/runbook.md#tablesideunreadspins
      - alert: TablesideDisplayDown
        expr: tableside_display_up == 0
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has lost its number display."
          runbook: docs/operate/runbook.md#tablesidedisplaydown

  - name: tableside-play
    rules:
      - alert: TablesideFault
        expr: tableside_fault_active == 1
        for: 10s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} is locked by the fault {{ $labels.code }}."
          runbook: docs/operate/runbook.md#tablesidefault
      - alert: TablesideVoidAfterBetsClosed
        expr: tableside_fault_needs_supervisor == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} had a fault after bets had closed, and needs a supervisor."
          runbook: docs/operate/runbook.md#tablesidevoidafterbetsclosed
      - alert: TablesideRepeatedFaults
        expr: sum without (counter, code) (tableside:counted:30m{counter="tableside_faults_total"}) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has had three faults in half an hour."
          runbook: docs/operate/runbook.md#tablesiderepeatedfaults
      - alert: TablesideNotice
        expr: >-
          sum without (counter) (tableside:counted:10m{counter="tableside_notices_total",code!~"unshuffled|self_test_passed|software_changed"}) > 0
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.table }} gave the notice {{ $labels.code }}."
          runbook: docs/operate/runbook.md#tablesidenotice
      - alert: TablesideDollyDisputed
        expr: tableside_dolly_disputed == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} waits for a supervisor to settle the dolly."
          runbook: docs/operate/runbook.md#tablesidedollydisputed
      - alert: TablesideResultCorrected
        expr: sum without (counter) (tableside:counted:15m{counter="tableside_corrections_total"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} had a result corrected."
          runbook: docs/operate/runbook.md#tablesideresultcorrected
      - alert: TablesideManualEntry
        expr: sum without (counter) (tableside:counted:15m{counter="tableside_manual_entries_total"}) > 0
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.table }} had a card or a pocket typed in."
          runbook: docs/operate/runbook.md#tablesidemanualentry
      - alert: TablesideManyNoSpins
        expr: >-
          sum without (counter, reason) (tableside:counted:30m{counter="tableside_no_spins_total"})
          > 3 + 0.1 * sum without (counter, status) (tableside:counted:30m{counter="tableside_rounds_total"})
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has a no spin in over a tenth of its rounds."
          runbook: docs/operate/runbook.md#tablesidemanynospins
      - alert: TablesideManyMisreads
        expr: >-
          sum without (counter) (tableside:counted:30m{counter="tableside_misreads_total"})
          > 3 + 0.05 * sum without (counter, use) (tableside:counted:30m{counter="tableside_cards_total"})
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} misreads over 5% of its cards."
          runbook: docs/operate/runbook.md#tablesidemanymisreads
      - alert: TablesideUnshuffled
        expr: sum without (counter) (tableside:counted:10m{counter="tableside_notices_total",code="unshuffled"}) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} deals cards in a new deck's order."
          runbook: docs/operate/runbook.md#tablesideunshuffled
      - alert: TablesideWheelBiased
        expr: tableside_bias_alarm == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a wheel that fails the {{ $labels.test }} test."
          runbook: docs/operate/runbook.md#tablesidewheelbiased
      - alert: TablesideFeedRepeats
        expr: tableside_feed_fault == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has repeated a block of results."
          runbook: docs/operate/runbook.md#tablesidefeedrepeats

  - name: tableside-storage
    rules:
      - alert: TablesideJournalUnwritable
        expr: tableside_journal_writable == 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} cannot write its journal."
          runbook: docs/operate/runbook.md#tablesidejournalunwritable
      - alert: TablesideDiskLow
        expr: tableside_disk_free_bytes < tableside_disk_min_free_bytes + 1e9
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} is within 1 GB of its free-space floor."
          runbook: docs/operate/runbook.md#tablesidedisklow
      - alert: TablesideDiskFilling
        expr: predict_linear(tableside_disk_free_bytes[6h], 86400) < tableside_disk_min_free_bytes
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} will reach its free-space floor within a day."
          runbook: docs/operate/runbook.md#tablesidediskfilling
      - alert: TablesideSlowCommits
        expr: histogram_quantile(0.99, rate(tableside_commit_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} waits over 250 ms for its disk."
          runbook: docs/operate/runbook.md#tablesideslowcommits
      - alert: TablesideRecorderDropping
        expr: sum without (counter) (tableside:counted:15m{counter="tableside_recorder_dropped_total"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has gaps in its flight recording."
          runbook: docs/operate/runbook.md#tablesiderecorderdropping
      - alert: TablesideClockDoubtful
        expr: >-
          tableside_clock_behind_seconds > 60
          or abs(tableside_clock_timestamp_seconds - timestamp(tableside_clock_timestamp_seconds)) > 60
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a clock that is behind its journal, or differs from Prometheus's."
          runbook: docs/operate/runbook.md#tablesideclockdoubtful
      - alert: TablesideBackupOld
        expr: >-
          time() - (tableside_last_backup_timestamp_seconds != 0) > 36 * 3600
          or tableside_last_backup_timestamp_seconds == 0 and time() - tableside_process_start_time_seconds > 36 * 3600
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has had no good backup for 36 hours."
          runbook: docs/operate/runbook.md#tablesidebackupold
      - alert: TablesideVerifyFailed
        expr: tableside_verify_failed == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a journal that failed its nightly verification."
          runbook: docs/operate/runbook.md#tablesideverifyfailed
      - alert: TablesideVerifyOld
        expr: >-
          time() - (tableside_last_verified_timestamp_seconds != 0) > 36 * 3600
          or tableside_last_verified_timestamp_seconds == 0 and time() - tableside_process_start_time_seconds > 36 * 3600
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has not been verified for 36 hours."
          runbook: docs/operate/runbook.md#tablesideverifyold

  - name: tableside-floor
    rules:
      - alert: TablesideFloorLagging
        expr: tableside_floor_lag_seconds > 60
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} is over a minute behind on the floor's stream."
          runbook: docs/operate/runbook.md#tablesidefloorlagging
      - alert: TablesideBrokerDown
        expr: tableside_floor_connected == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} cannot reach the broker."
          runbook: docs/operate/runbook.md#tablesidebrokerdown
      - alert: TablesideFloorDiverged
        expr: tableside_floor_diverged == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a journal that the floor's stream contradicts."
          runbook: docs/operate/runbook.md#tablesidefloordiverged

  - name: tableside-spare
    rules:
      - alert: TablesideReplicaLagging
        expr: tableside_replica_lag_seconds > 30 or tableside_replica_connected == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has records that its replica lacks, or cannot reach it."
          runbook: docs/operate/runbook.md#tablesidereplicalagging
      - alert: TablesidePlayingWithoutReplica
        expr: tableside_replica_played_on == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} plays without its replica, at a supervisor's word."
          runbook: docs/operate/runbook.md#tablesideplayingwithoutreplica
      - alert: TablesideNoSpare
        expr: tableside_spare_ready == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has no spare that has caught up."
          runbook: docs/operate/runbook.md#tablesidenospare

  - name: tableside-video
    rules:
      - alert: TablesideVideoNotRecording
        expr: tableside_video_recording == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a camera that is not being recorded."
          runbook: docs/operate/runbook.md#tablesidevideonotrecording
      - alert: TablesideClipsWaiting
        expr: tableside_clips_waiting > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} cannot keep a round's clip."
          runbook: docs/operate/runbook.md#tablesideclipswaiting
      - alert: TablesideClipMissing
        expr: sum without (counter) (tableside:counted:15m{counter="tableside_clips_missing_total"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has no recording of a round that needs one."
          runbook: docs/operate/runbook.md#tablesideclipmissing
