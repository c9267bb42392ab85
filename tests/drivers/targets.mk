HANDS_SPINS ?= 100000
HANDS_SEED ?= 1
HANDS_JOBS ?= 2
READS_SPINS ?= 10000

.PHONY: test-hands wheel-reads

test-hands: $(DEV)/.installed
	$(DEV)/bin/python -m tests.drivers.wheels.sensorhead.measure_hands \
		--spins $(HANDS_SPINS) --seed $(HANDS_SEED) --jobs $(HANDS_JOBS)

wheel-reads: $(DEV)/.installed
	$(DEV)/bin/python -m tests.drivers.wheels.sensorhead.measure_reads --spins $(READS_SPINS)

HEALTH_RUNS ?= 100
HEALTH_SPINS ?= 10000

.PHONY: test-health

test-health: $(DEV)/.installed
	$(DEV)/bin/python -m tests.drivers.wheels.sensorhead.measure_health --runs $(HEALTH_RUNS) --spins $(HEALTH_SPINS)
