# Each alert has an entry in docs/runbook.md, and a test: promtool test rules alerts_test.yml
groups:
  - name: tableside-service
    rules:
      - alert: TablesideDown
        expr: up{job="tableside"} == 0
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} does not answer."
          runbook: docs/runbook.md#tablesidedown
      - alert: TablesideLoopHung
        expr: tableside_loop_idle_seconds >= 5
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a hung table loop."
          runbook: docs/runbook.md#tablesideloophung
      - alert: TablesideRestarting
        expr: changes(tableside_process_start_time_seconds[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} keeps restarting."
          runbook: docs/runbook.md#tablesiderestarting
      - alert: TablesideMemoryHigh
        expr: tableside_process_resident_memory_bytes > 1e9
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} uses over 1 GB of memory."
          runbook: docs/runbook.md#tablesidememoryhigh
      - alert: TablesideConfigChanged
        expr: count by (table, instance) (last_over_time(tableside_config_info[15m])) > 1
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.table }} was started with other settings."
          runbook: docs/runbook.md#tablesideconfigchanged

  - name: tableside-device
    rules:
      - alert: TablesideLinkDown
        expr: tableside_link_up == 0
        for: 10s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has lost its wheel or shoe."
          runbook: docs/runbook.md#tablesidelinkdown
      - alert: TablesideDeviceNotReady
        expr: tableside_device_ready == 0 and tableside_link_up == 1
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has an open port, but its device is silent or faulty."
          runbook: docs/runbook.md#tablesidedevicenotready
      - alert: TablesideLinkFlapping
        expr: increase(tableside_link_connections_total[15m]) > 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} keeps losing and finding its device."
          runbook: docs/runbook.md#tablesidelinkflapping
      - alert: TablesideLineNoisy
        expr: >-
          sum without (status) (increase(tableside_frames_total{status=~"corrupt|lost"}[15m]))
          > 10 + 0.01 * sum without (status) (increase(tableside_frames_total[15m]))
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} loses over 1% of its device's messages."
          runbook: docs/runbook.md#tablesidelinenoisy
      - alert: TablesideSensorFailing
        expr: >-
          increase(tableside_pulses_total{status=~"missed|false"}[30m])
          > ignoring (status) group_left 10 + 0.05 * increase(tableside_pulses_total{status="seen"}[30m])
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has over 5% {{ $labels.status }} pulses at sensor {{ $labels.sensor }}."
          runbook: docs/runbook.md#tablesidesensorfailing
      - alert: TablesideDisplayDown
        expr: tableside_display_up == 0
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has lost its number display."
          runbook: docs/runbook.md#tablesidedisplaydown

  - name: tableside-play
    rules:
      - alert: TablesideFault
        expr: tableside_fault_active == 1
        for: 10s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} is locked by the fault {{ $labels.code }}."
          runbook: docs/runbook.md#tablesidefault
      - alert: TablesideVoidAfterBetsClosed
        expr: tableside_fault_needs_supervisor == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} had a fault after bets had closed, and needs a supervisor."
          runbook: docs/runbook.md#tablesidevoidafterbetsclosed
      - alert: TablesideRepeatedFaults
        expr: sum without (code) (increase(tableside_faults_total[30m])) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has had three faults in half an hour."
          runbook: docs/runbook.md#tablesiderepeatedfaults
      - alert: TablesideNotice
        expr: increase(tableside_notices_total{code!~"unshuffled|self_test_passed"}[10m]) > 0
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.table }} gave the notice {{ $labels.code }}."
          runbook: docs/runbook.md#tablesidenotice
      - alert: TablesideDollyDisputed
        expr: tableside_dolly_disputed == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} waits for a supervisor to settle the dolly."
          runbook: docs/runbook.md#tablesidedollydisputed
      - alert: TablesideResultCorrected
        expr: increase(tableside_corrections_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} had a result corrected."
          runbook: docs/runbook.md#tablesideresultcorrected
      - alert: TablesideManualEntry
        expr: increase(tableside_manual_entries_total[15m]) > 0
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.table }} had a card or a pocket typed in."
          runbook: docs/runbook.md#tablesidemanualentry
      - alert: TablesideManyNoSpins
        expr: >-
          sum without (reason) (increase(tableside_no_spins_total[30m]))
          > 3 + 0.1 * sum without (status) (increase(tableside_rounds_total[30m]))
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has a no spin in over a tenth of its rounds."
          runbook: docs/runbook.md#tablesidemanynospins
      - alert: TablesideManyMisreads
        expr: >-
          increase(tableside_misreads_total[30m])
          > 3 + 0.05 * sum without (use) (increase(tableside_cards_total[30m]))
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} misreads over 5% of its cards."
          runbook: docs/runbook.md#tablesidemanymisreads
      - alert: TablesideUnshuffled
        expr: increase(tableside_notices_total{code="unshuffled"}[10m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} deals cards in a new deck's order."
          runbook: docs/runbook.md#tablesideunshuffled
      - alert: TablesideWheelBiased
        expr: tableside_bias_alarm == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a wheel that fails the {{ $labels.test }} test."
          runbook: docs/runbook.md#tablesidewheelbiased
      - alert: TablesideFeedRepeats
        expr: tableside_feed_fault == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has repeated a block of results."
          runbook: docs/runbook.md#tablesidefeedrepeats

  - name: tableside-storage
    rules:
      - alert: TablesideJournalUnwritable
        expr: tableside_journal_writable == 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} cannot write its journal."
          runbook: docs/runbook.md#tablesidejournalunwritable
      - alert: TablesideDiskLow
        expr: tableside_disk_free_bytes < tableside_disk_min_free_bytes + 1e9
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} is within 1 GB of its free-space floor."
          runbook: docs/runbook.md#tablesidedisklow
      - alert: TablesideDiskFilling
        expr: predict_linear(tableside_disk_free_bytes[6h], 86400) < tableside_disk_min_free_bytes
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} will reach its free-space floor within a day."
          runbook: docs/runbook.md#tablesidediskfilling
      - alert: TablesideSlowCommits
        expr: histogram_quantile(0.99, rate(tableside_commit_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} waits over 250 ms for its disk."
          runbook: docs/runbook.md#tablesideslowcommits
      - alert: TablesideRecorderDropping
        expr: increase(tableside_recorder_dropped_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} has gaps in its flight recording."
          runbook: docs/runbook.md#tablesiderecorderdropping

  - name: tableside-floor
    rules:
      - alert: TablesideFloorLagging
        expr: tableside_floor_lag_seconds > 60
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} is over a minute behind on the floor's stream."
          runbook: docs/runbook.md#tablesidefloorlagging
      - alert: TablesideBrokerDown
        expr: tableside_floor_connected == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.table }} cannot reach the broker."
          runbook: docs/runbook.md#tablesidebrokerdown
      - alert: TablesideFloorDiverged
        expr: tableside_floor_diverged == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.table }} has a journal that the floor's stream contradicts."
          runbook: docs/runbook.md#tablesidefloordiverged
