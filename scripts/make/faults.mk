# `make fault-test`, a part of `make test`, fails each allocation, read and write in turn: see
# tests/faults/sweep.c. FAULTS=TEXT keeps to the statements that hold TEXT.
FAULT_FOLDER := $(BUILD)/tests/faults
WRAPPED = $(shell sed -n 's/^DECLARE(\(.*\));/\1/p' tests/faults/inject.c)

$(FAULT_FOLDER)/sweep: $(FAULT_FOLDER)/sweep.o $(FAULT_FOLDER)/inject.o $(BUILD)/libengine.a
	$(BRIEFLY)$(LINK) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(LIBRARIES)

# Shown control groups of its own making.
$(BUILD)/tests/unit/resources: private LIBRARIES += -Wl,--wrap=fopen,--wrap=sched_getaffinity,--wrap=pthread_create

.PHONY: fault-test
test: fault-test
fault-test: $(FAULT_FOLDER)/sweep
	@folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && cp -r tests/faults/inputs "$$folder" && \
	    mkdir "$$folder/empty" && cd "$$folder/empty" && \
	    { $(abspath $< tests/faults/statements.txt) '$(FAULTS)' > ../log || \
	      { [ $$? = 1 ] || grep -a '^sweeping' ../log | tail -n 1; exit 1; }; }
