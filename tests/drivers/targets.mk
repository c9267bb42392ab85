HANDS_SPINS ?= 100000
HANDS_SEED ?= 1
READS_SPINS ?= 10000
MEASURE_HANDS := $(DEV)/bin/python -m tests.drivers.wheels.sensorhead.measure_hands --seed $(HANDS_SEED)

.PHONY: test-hands wheel-delays wheel-reads

test-hands: $(DEV)/.installed
	$(MEASURE_HANDS) --spins $(HANDS_SPINS)

wheel-delays: $(DEV)/.installed
	$(MEASURE_HANDS) --spins 1000 --untouched

wheel-reads: $(DEV)/.installed
	$(DEV)/bin/python -m tests.drivers.wheels.sensorhead.measure_reads --spins $(READS_SPINS)
